package dev.mullion.transforms.accumulator;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the number of distinct inputs in at most 4 KiB. Up to 1,024 are kept as 32-bit hashes,
 * since most slices and keys see few; more go into an UltraLogLog, whose standard error is 1.2%.
 * Either form depends on the set of inputs alone.
 */
@Internal
public final class DistinctSketch implements AggregateState {
  private static final Hasher64 HASHER = Hashing.komihash5_0();
  private static final int INDEX_BITS = 12;
  private static final int MAX_TOKENS = (1 << INDEX_BITS) / Integer.BYTES;
  private static final int[] NO_TOKENS = {};

  /** Ascending. An array is never changed, so sketches may share one. */
  private int[] tokens = NO_TOKENS;

  private @Nullable UltraLogLog registers;

  public long count() {
    return registers == null ? tokens.length : Math.round(registers.getDistinctCountEstimate());
  }

  @Override
  public void add(Object input, Event<?> event) {
    int token = UltraLogLog.computeToken(HASHER.hashCharsToLong((String) input));
    if (registers != null) {
      registers.addToken(token);
    } else if (Arrays.binarySearch(tokens, token) < 0) {
      addTokens(new int[] {token});
    }
  }

  @Override
  public void merge(AggregateState other) {
    DistinctSketch that = (DistinctSketch) other;
    if (that.registers == null) {
      addTokens(that.tokens);
    } else {
      toRegisters().add(that.registers);
    }
  }

  private void addTokens(int[] more) {
    if (registers != null) {
      for (int token : more) {
        registers.addToken(token);
      }
    } else if (more.length > 0) {
      tokens = tokens.length == 0 ? more : union(tokens, more);
      if (tokens.length > MAX_TOKENS) {
        toRegisters();
      }
    }
  }

  private UltraLogLog toRegisters() {
    if (registers == null) {
      registers = UltraLogLog.create(INDEX_BITS);
      addTokens(tokens);
      tokens = NO_TOKENS;
    }
    return registers;
  }

  private static int[] union(int[] a, int[] b) {
    int[] union = new int[a.length + b.length];
    int size = 0;
    for (int i = 0, j = 0; i < a.length || j < b.length; size++) {
      int order = i == a.length ? 1 : j == b.length ? -1 : Integer.compare(a[i], b[j]);
      union[size] = order <= 0 ? a[i] : b[j];
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return size == union.length ? union : Arrays.copyOf(union, size);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    out.write(registers == null ? 0 : 1);
    if (registers == null) {
      ByteBuffer bytes = ByteBuffer.allocate(tokens.length * Integer.BYTES);
      bytes.asIntBuffer().put(tokens);
      Wire.writeBytes(bytes.array(), out);
    } else {
      Wire.writeBytes(registers.getState(), out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    boolean hasRegisters = Wire.readByte(in) == 1;
    byte[] bytes = Wire.readBytes(in);
    if (hasRegisters) {
      registers = UltraLogLog.wrap(bytes);
    } else {
      tokens = new int[bytes.length / Integer.BYTES];
      ByteBuffer.wrap(bytes).asIntBuffer().get(tokens);
    }
  }
}
