package dev.mullion.aggregate;

import dev.mullion.row.ValueCoder;
import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/** What goes into a compute and what comes out: some values, and the kinds of the key's fields. */
abstract sealed class KeyedValues permits Inputs, Aggregated {
  /** The generation is stored above the number of values, so that the first takes no byte. */
  private static final int COUNT_BITS = 20;

  final long keyKinds;

  /** The number of the {@link Generation} that says what the values are. */
  final int generation;

  KeyedValues(long keyKinds, int generation) {
    this.keyKinds = keyKinds;
    this.generation = generation;
  }

  /** Not to be changed. */
  abstract @Nullable Object[] values();

  final void encodeCount(int count, OutputStream out) throws IOException {
    VarInt.encode(((long) generation << COUNT_BITS) | count, out);
  }

  void encodeValues(OutputStream out) throws IOException {
    encodeCount(values().length, out);
    for (Object value : values()) {
      ValueCoder.of().encode(value, out);
    }
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof KeyedValues that
        && keyKinds == that.keyKinds
        && generation == that.generation
        && Arrays.equals(values(), that.values());
  }

  @Override
  public final int hashCode() {
    return 31 * Long.hashCode(keyKinds) + Arrays.hashCode(values());
  }

  @Override
  public final String toString() {
    return Arrays.toString(values());
  }

  /** Savepoints hold this encoding. */
  abstract static class BaseCoder<T extends KeyedValues> extends AtomicCoder<T> {
    private static final long serialVersionUID = 1;

    /** Reads from {@code in} whatever its kind writes after the values. */
    abstract T create(long keyKinds, int generation, @Nullable Object[] values, InputStream in)
        throws IOException;

    @Override
    public void encode(T keyed, OutputStream out) throws IOException {
      Wire.writeSigned(keyed.keyKinds, out);
      keyed.encodeValues(out);
    }

    @Override
    public T decode(InputStream in) throws IOException {
      long keyKinds = Wire.readSigned(in);
      long count = VarInt.decodeLong(in);
      @Nullable Object[] values = new Object[(int) (count & ((1 << COUNT_BITS) - 1))];
      for (int i = 0; i < values.length; i++) {
        values[i] = ValueCoder.of().decode(in);
      }
      return create(keyKinds, (int) (count >>> COUNT_BITS), values, in);
    }
  }
}
