package dev.mullion.transforms.combine;

import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.DecimalMath;
import dev.mullion.transforms.accumulator.PercentileSketch;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Feeds any of Java's numbers to a state of exact decimals. */
record NumberFeed<N extends Number>(String aggregate) implements InputReader<N> {
  private static final long LIMIT = DecimalMath.powerOfTen(DecimalMath.LONG_DIGITS);

  /** NaN marks a missing number, as it does in a job file. */
  static boolean isNaN(Object value) {
    return (value instanceof Double wide && wide.isNaN())
        || (value instanceof Float narrow && narrow.isNaN());
  }

  @Override
  public void add(AggregateState state, N number, Event<?> place) {
    if (isSmallAndWhole(number)) {
      state.addDecimal(number.longValue(), 0, place);
    } else if (!isNaN(number)) {
      BigDecimal decimal = decimalOf(number);
      if (!DecimalMath.isWithinLimits(decimal)) {
        throw refusal("at most 1,000 digits and an exponent from -1,000 to 1,000", number);
      } else if (state instanceof PercentileSketch && !PercentileSketch.canHold(decimal)) {
        throw refusal("an exponent from -100 to 100", number);
      }
      state.add(decimal, place);
    }
  }

  @Override
  public TypeDescriptor<?> inputType() {
    return TypeDescriptor.of(Number.class);
  }

  private static boolean isSmallAndWhole(Number number) {
    return number instanceof Long whole
        ? whole > -LIMIT && whole < LIMIT
        : number instanceof Integer || number instanceof Short || number instanceof Byte;
  }

  /** A double counts as the decimal that it prints as, so ten of 0.1 make 1. */
  private BigDecimal decimalOf(Number number) {
    try {
      return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    } catch (NumberFormatException e) {
      throw refusal("a finite decimal value", number);
    }
  }

  private IllegalArgumentException refusal(String rule, Number number) {
    return new IllegalArgumentException(
        "%s takes numbers with %s, not %.60s; leave such values out with where(...)"
            .formatted(aggregate, rule, number));
  }
}
