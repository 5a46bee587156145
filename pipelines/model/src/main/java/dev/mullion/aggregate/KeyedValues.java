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
  final long keyKinds;

  KeyedValues(long keyKinds) {
    this.keyKinds = keyKinds;
  }

  /** Not to be changed. */
  abstract @Nullable Object[] values();

  void encodeValues(OutputStream out) throws IOException {
    VarInt.encode(values().length, out);
    for (Object value : values()) {
      ValueCoder.of().encode(value, out);
    }
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof KeyedValues that
        && keyKinds == that.keyKinds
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

    abstract T create(long keyKinds, @Nullable Object[] values);

    @Override
    public void encode(T keyed, OutputStream out) throws IOException {
      Wire.writeSigned(keyed.keyKinds, out);
      keyed.encodeValues(out);
    }

    @Override
    public T decode(InputStream in) throws IOException {
      long keyKinds = Wire.readSigned(in);
      @Nullable Object[] values = new Object[VarInt.decodeInt(in)];
      for (int i = 0; i < values.length; i++) {
        values[i] = ValueCoder.of().decode(in);
      }
      return create(keyKinds, values);
    }
  }
}
