package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.BitSet;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** The results of the aggregates, which {@link Compute#valuesOf} turns into computed fields. */
public final class Aggregated extends KeyedValues {
  private static final BitSet ALL_KNOWN = new BitSet(0);

  private final @Nullable Object[] values;

  /** The aggregates that were added after some of the events had come. Not to be changed. */
  final BitSet unknown;

  /** The results of a step whose aggregates have never changed. */
  Aggregated(long keyKinds, @Nullable Object[] values) {
    this(keyKinds, 0, values, ALL_KNOWN);
  }

  Aggregated(long keyKinds, int generation, @Nullable Object[] values, BitSet unknown) {
    super(keyKinds, generation);
    this.values = values;
    this.unknown = unknown;
  }

  Aggregated withKeyKinds(long kinds) {
    return new Aggregated(kinds, generation, values, unknown);
  }

  @Override
  void encodeValues(OutputStream out) throws IOException {
    super.encodeValues(out);
    if (generation > 0) {
      Wire.writeBytes(unknown.toByteArray(), out);
    }
  }

  @Override
  @Nullable Object[] values() {
    return values;
  }

  public static Coder<Aggregated> coder() {
    return new AggregatedCoder();
  }

  /** For {@link KeyFields#value}; {@link KeyFields#NO_KINDS} if there were no events. */
  public long keyKinds() {
    return keyKinds;
  }

  private static final class AggregatedCoder extends BaseCoder<Aggregated> {
    private static final long serialVersionUID = 1;

    @Override
    Aggregated create(long keyKinds, int generation, @Nullable Object[] values, InputStream in)
        throws IOException {
      BitSet unknown = generation == 0 ? ALL_KNOWN : BitSet.valueOf(Wire.readBytes(in));
      return new Aggregated(keyKinds, generation, values, unknown);
    }
  }
}
