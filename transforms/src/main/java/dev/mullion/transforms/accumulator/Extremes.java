package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** The least and the greatest input. Of 1.5 and 1.50 the longer wins, whichever came first. */
@Internal
public final class Extremes implements AggregateState {
  private final ValueKind kind;
  private @Nullable Object min;
  private @Nullable Object max;

  // Two inputs at one scale. Another at that scale, from one to the other, can change nothing.
  private int boundsScale = -1;
  private long lowerBound;
  private long upperBound;

  Extremes(ValueKind kind) {
    this.kind = kind;
  }

  public @Nullable Object min() {
    return min;
  }

  public @Nullable Object max() {
    return max;
  }

  @Override
  public void add(Object input, Event<?> event) {
    min = further(min, input, -1);
    max = further(max, input, 1);
  }

  @Override
  public void addDecimal(long unscaled, int scale, Event<?> event) {
    if (scale != boundsScale || unscaled < lowerBound || unscaled > upperBound) {
      add(BigDecimal.valueOf(unscaled, scale), event);
      lowerBound = scale == boundsScale ? Math.min(lowerBound, unscaled) : unscaled;
      upperBound = scale == boundsScale ? Math.max(upperBound, unscaled) : unscaled;
      boundsScale = scale;
    }
  }

  @Override
  public void merge(AggregateState other) {
    min = further(min, ((Extremes) other).min, -1);
    max = further(max, ((Extremes) other).max, 1);
  }

  private @Nullable Object further(@Nullable Object held, @Nullable Object offered, int direction) {
    if (offered instanceof BigDecimal a && held instanceof BigDecimal b) {
      int order = a.compareTo(b);
      return order == direction || (order == 0 && a.scale() > b.scale()) ? offered : held;
    } else if (held == null || offered == null) {
      return held == null ? offered : held;
    }
    return Integer.signum(kind.compare(offered, held)) == direction ? offered : held;
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    kind.encode(min, out);
    kind.encode(max, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    min = kind.decode(in);
    max = kind.decode(in);
  }
}
