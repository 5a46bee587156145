package dev.mullion.format;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Holds one binary record to the limits of a JSON one, since a few bytes of it can stand for
 * millions of values, and keeps its first bad value until the whole record has been passed.
 */
public final class RecordLimits {
  /** What a value counts as, beside its text. */
  public static final int VALUE_BYTES = 16;

  /** What an object counts as, beside its members. */
  public static final int OBJECT_BYTES = 64;

  private long spent;
  private int depth;
  private @Nullable BadValueException firstBad;

  /**
   * The most bytes that one reader holds of a file's pages or blocks. Several read at once, so it
   * is a share of the heap.
   */
  public static int bufferBytes() {
    return (int) Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);
  }

  /** The refusal of {@code what}, which needs more than {@link #bufferBytes}. */
  public static IOException pastBuffer(String what) {
    return new IOException(
        "%s would take more than %d MiB, which is the limit with this heap; if the file is sound, write it in smaller parts or raise -Xmx"
            .formatted(what, bufferBytes() >> 20));
  }

  public static IOException tooDeep(String what) {
    return new IOException(
        what + " is past the nesting limit of " + Values.MAX_NESTING + " levels");
  }

  public void begin() {
    spent = 0;
    depth = 0;
    firstBad = null;
  }

  /** Counts a value inside a list or an object. */
  public void spend(long bytes) throws IOException {
    spent += bytes;
    if (spent > RecordText.MAX_BYTES) {
      throw new IOException("the record's lists and objects expand past the limit of 16 MiB");
    }
  }

  public int spent() {
    return (int) spent;
  }

  /** Goes into a list or an object. */
  public void enter() throws IOException {
    if (++depth > Values.MAX_NESTING) {
      throw tooDeep("the record");
    }
  }

  public void leave() {
    depth--;
  }

  public void note(BadValueException bad) {
    if (firstBad == null) {
      firstBad = bad;
    }
  }

  /** Throws the first bad value that was noted. */
  public void end() {
    if (firstBad != null) {
      throw firstBad;
    }
  }
}
