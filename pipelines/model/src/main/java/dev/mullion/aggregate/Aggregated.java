package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** The results of the aggregates, which {@link Compute#valuesOf} turns into computed fields. */
public final class Aggregated extends KeyedValues {
  private final @Nullable Object[] values;

  Aggregated(long keyKinds, @Nullable Object[] values) {
    super(keyKinds);
    this.values = values;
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
    Aggregated create(long keyKinds, @Nullable Object[] values) {
      return new Aggregated(keyKinds, values);
    }
  }
}
