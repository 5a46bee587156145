package dev.mullion.source;

import dev.mullion.transforms.event.Position;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * Tells a record from every other that has its origin, such as line 2 of tomorrow's {@code
 * today.csv}. It rides in the record's position, and so through every step and checkpoint.
 *
 * @param end where the record ends, if it may share its line; otherwise 0
 * @param hash the same whenever and however this record is read
 */
public record Fingerprint(long end, long hash) {
  /** How many bytes it takes at the start of a position's suffix. */
  public static final int BYTES = 3 * Long.BYTES;

  /**
   * Lets a joined pair's suffix be searched for the other row's fingerprint. The rest of a suffix
   * cannot spell it: UTF-8 has none of its bytes, and no number there begins with one.
   */
  private static final long MARKER = 0xf7f8f9fafbfcfdfeL;

  /** The position of a record with this fingerprint. Records keep their order. */
  public Position at(long partition, long line) {
    return Position.of(partition, line)
        .then(ByteBuffer.allocate(BYTES).putLong(MARKER).putLong(end).putLong(hash).array());
  }

  /** Whether a fingerprint begins at {@code index} of a position's suffix. */
  public static boolean isAt(ByteBuffer suffix, int index) {
    return index + BYTES <= suffix.limit() && suffix.getLong(index) == MARKER;
  }

  /** The fingerprint that {@link #isAt} {@code index}. */
  public static Fingerprint read(ByteBuffer suffix, int index) {
    return new Fingerprint(
        suffix.getLong(index + Long.BYTES), suffix.getLong(index + 2 * Long.BYTES));
  }

  /** What stands for a record in a {@code result_id}. Users' tables hold it. */
  public static String id(long hash, long line) {
    return HexFormat.of().toHexDigits(hash) + ":" + line;
  }
}
