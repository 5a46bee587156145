package dev.mullion.aggregate;

import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** What the aggregates of one {@link Compute} need from one row, already checked. */
public final class Inputs extends KeyedValues {
  Inputs(long keyKinds, @Nullable Object[] values) {
    super(keyKinds, values);
  }

  public static Coder<Inputs> coder() {
    return new InputsCoder();
  }

  private static final class InputsCoder extends BaseCoder<Inputs> {
    private static final long serialVersionUID = 1;

    @Override
    Inputs create(long keyKinds, @Nullable Object[] values) {
      return new Inputs(keyKinds, values);
    }
  }
}
