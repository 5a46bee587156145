package dev.mullion.aggregate;

import dev.mullion.row.BadValueException;
import dev.mullion.row.ValueCoder;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The least and the greatest input: numbers, instants or text. Of 1.5 and 1.50 the longer wins,
 * whichever came first.
 *
 * <p>A field of no known type may give both numbers and instants, and no row can be rejected this
 * late. So numbers count as the lesser, and the result is then a list of one of each, which {@link
 * #refuseMixed} rejects.
 */
final class Extremes implements State {
  private @Nullable Object min;
  private @Nullable Object max;

  // Two inputs at one scale. Another at that scale, from one to the other, can change nothing.
  private int boundsScale = -1;
  private long lowerBound;
  private long upperBound;

  @Nullable Object min() {
    return unlessMixed(min);
  }

  @Nullable Object max() {
    return unlessMixed(max);
  }

  private @Nullable Object unlessMixed(@Nullable Object result) {
    return min != null && max != null && !areOfOneKind(min, max) ? List.of(min, max) : result;
  }

  static void refuseMixed(@Nullable Object result, String call) {
    if (result instanceof List<?> both) {
      throw new BadValueException(
          call,
          both,
          "mixes values that have no order between them; CAST its argument AS DECIMAL, TIMESTAMP or VARCHAR");
    }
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
  public void merge(State other) {
    min = further(min, ((Extremes) other).min, -1);
    max = further(max, ((Extremes) other).max, 1);
  }

  private static @Nullable Object further(
      @Nullable Object held, @Nullable Object offered, int direction) {
    if (offered instanceof BigDecimal a && held instanceof BigDecimal b) {
      int order = a.compareTo(b);
      return order == direction || (order == 0 && a.scale() > b.scale()) ? offered : held;
    } else if (held == null || offered == null) {
      return held == null ? offered : held;
    }
    return Integer.signum(compare(offered, held)) == direction ? offered : held;
  }

  static boolean areOfOneKind(Object a, Object b) {
    return rank(a) == rank(b);
  }

  static int compare(Object a, Object b) {
    if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
      return x.compareTo(y);
    } else if (a instanceof Instant x && b instanceof Instant y) {
      return x.compareTo(y);
    }
    return a instanceof String x && b instanceof String y ? x.compareTo(y) : rank(a) - rank(b);
  }

  private static int rank(Object value) {
    return value instanceof BigDecimal ? 0 : value instanceof Instant ? 1 : 2;
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    ValueCoder.of().encode(min, out);
    ValueCoder.of().encode(max, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    min = ValueCoder.of().decode(in);
    max = ValueCoder.of().decode(in);
  }
}
