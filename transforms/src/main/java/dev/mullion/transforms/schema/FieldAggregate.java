package dev.mullion.transforms.schema;

import dev.mullion.transforms.combine.AggregateFn;
import dev.mullion.transforms.combine.AggregateFns;
import java.math.BigDecimal;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * One of {@link AggregateFns}, applied to fields by name. The schema supplies its coders and the
 * type of its result. A name may be a path, as {@code card.country} is.
 *
 * <p>Nulls are skipped. A count of no values is 0, and any other aggregate of none is null.
 *
 * <p>Numbers are computed exactly, and then given a type. Those of a DECIMAL field stay DECIMAL. A
 * sum or an exact {@link #percentile} of whole numbers is an INT64, and the rest are DOUBLE, unless
 * {@link #asDecimal} is called.
 */
public final class FieldAggregate {
  private final String text;
  private final BoundAggregate.Binder binder;
  private final BoundAggregate.@Nullable Binder decimalBinder;

  private FieldAggregate(
      String text, BoundAggregate.Binder binder, BoundAggregate.@Nullable Binder decimalBinder) {
    this.text = text;
    this.binder = binder;
    this.decimalBinder = decimalBinder;
  }

  static FieldAggregate of(String text, BoundAggregate.Binder binder) {
    return new FieldAggregate(text, binder, null);
  }

  /** The number of events. */
  public static FieldAggregate count() {
    return of("count(*)", (input, registry) -> counted(AggregateFns.count()));
  }

  /** The number of events in which the field is not null. */
  public static FieldAggregate count(String field) {
    return ofField("count", field, it -> counted(BoundAggregate.reading(it, AggregateFns.count())));
  }

  public static FieldAggregate countDistinct(String field) {
    return distinct("count_distinct", field, AggregateFns::countDistinct);
  }

  public static FieldAggregate approxCountDistinct(String field) {
    return distinct("approx_count_distinct", field, AggregateFns::approxCountDistinct);
  }

  /** The sum. One of whole numbers that is past INT64's range fails, and never wraps around. */
  public static FieldAggregate sum(String field) {
    return numeric("sum(" + field + ")", field, AggregateFns.sum(), true);
  }

  public static FieldAggregate mean(String field) {
    return numeric("mean(" + field + ")", field, AggregateFns.mean(), false);
  }

  public static FieldAggregate stddev(String field) {
    return numeric("stddev(" + field + ")", field, AggregateFns.stddev(), false);
  }

  public static FieldAggregate median(String field) {
    return numeric("median(" + field + ")", field, AggregateFns.median(), false);
  }

  public static FieldAggregate percentile(String field, double fraction) {
    return numeric(
        call("percentile", field, fraction), field, AggregateFns.percentile(fraction), true);
  }

  public static FieldAggregate percentileCont(String field, double fraction) {
    return numeric(
        call("percentile_cont", field, fraction),
        field,
        AggregateFns.percentileCont(fraction),
        false);
  }

  public static FieldAggregate approxPercentile(String field, double fraction) {
    return numeric(
        call("approx_percentile", field, fraction),
        field,
        AggregateFns.approxPercentile(fraction),
        false);
  }

  public static FieldAggregate min(String field) {
    return picking("min", field, it -> AggregateFns.min(orderedCoder(it)));
  }

  public static FieldAggregate max(String field) {
    return picking("max", field, it -> AggregateFns.max(orderedCoder(it)));
  }

  /** The earliest event's value. */
  public static FieldAggregate first(String field) {
    return picking("first", field, it -> AggregateFns.first(it.valueCoder()));
  }

  /** The latest event's value. */
  public static FieldAggregate last(String field) {
    return picking("last", field, it -> AggregateFns.last(it.valueCoder()));
  }

  /** An ARRAY of the values, in event order. */
  public static FieldAggregate collect(String field) {
    return ofField(
        "collect",
        field,
        it ->
            BoundAggregate.of(
                BoundAggregate.reading(it, AggregateFns.collect(it.valueCoder())),
                FieldType.array(it.type().withNullable(false))));
  }

  /** The field's value in the event whose {@code by} is least; of ties, the earliest. */
  public static FieldAggregate minBy(String field, String by) {
    return best("min_by", field, by, AggregateFns::minBy);
  }

  /** The field's value in the event whose {@code by} is greatest; of ties, the earliest. */
  public static FieldAggregate maxBy(String field, String by) {
    return best("max_by", field, by, AggregateFns::maxBy);
  }

  /** Gives a sum, a mean, a deviation or a percentile as a DECIMAL. Saved state still fits. */
  public FieldAggregate asDecimal() {
    if (decimalBinder == null) {
      throw new IllegalArgumentException(
          "only a sum, a mean, a deviation or a percentile can be given as a decimal, and not %s"
              .formatted(text));
    }
    return new FieldAggregate(text, decimalBinder, decimalBinder);
  }

  /** As in {@code sum(cents)}. Saved state holds this text. */
  @Override
  public String toString() {
    return text;
  }

  BoundAggregate bind(ElementFields<Object> input, CoderRegistry registry) {
    try {
      return binder.bind(input, registry);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot compute " + text + ": " + e.getMessage(), e);
    }
  }

  private static String call(String function, String field, Object argument) {
    return "%s(%s, %s)".formatted(function, field, argument);
  }

  private static FieldAggregate ofField(
      String function, String field, Function<FieldPath, BoundAggregate> bind) {
    return of(
        function + "(" + field + ")", (input, registry) -> bind.apply(FieldPath.of(input, field)));
  }

  private static BoundAggregate counted(AggregateFn<Object, Long> fn) {
    return new BoundAggregate(fn, FieldMapping.plain(FieldType.INT64));
  }

  private static FieldAggregate distinct(
      String function, String field, Function<Coder<Object>, AggregateFn<Object, Long>> fn) {
    return ofField(function, field, it -> counted(fn.apply(it.valueCoder()).of(it)));
  }

  private static FieldAggregate picking(
      String function, String field, Function<FieldPath, AggregateFn<?, ?>> fn) {
    return ofField(
        function,
        field,
        it -> BoundAggregate.of(BoundAggregate.reading(it, fn.apply(it)), it.type()));
  }

  private static Coder<Comparable<Object>> orderedCoder(FieldPath field) {
    if (!Comparable.class.isAssignableFrom(field.valueClass())) {
      throw field.wrongType("its values have no order, so name a number, a text or a time");
    }
    return field.valueCoder();
  }

  private interface Ranking {
    AggregateFn<Object, Object> of(
        SerializableFunction<Object, Object> value,
        Coder<Object> valueCoder,
        SerializableFunction<Object, Comparable<Object>> rank,
        Coder<Comparable<Object>> rankCoder);
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The rank's class is checked, and nulls are skipped.
  private static FieldAggregate best(String function, String field, String by, Ranking fn) {
    return of(
        call(function, field, by),
        (input, registry) -> {
          FieldPath value = FieldPath.of(input, field);
          FieldPath rank = FieldPath.of(input, by);
          return BoundAggregate.of(
              fn.of(
                  value,
                  value.valueCoder(),
                  element -> (Comparable<Object>) rank.apply(element),
                  orderedCoder(rank)),
              value.type());
        });
  }

  private static FieldAggregate numeric(
      String text, String field, AggregateFn<Number, BigDecimal> fn, boolean staysWhole) {
    BoundAggregate.Binder exact =
        (input, registry) ->
            BoundAggregate.of(BoundAggregate.reading(number(input, field), fn), FieldType.DECIMAL);
    BoundAggregate.Binder typed =
        (input, registry) -> {
          FieldPath number = number(input, field);
          BoundAggregate decimal = exact.bind(input, registry);
          if (number.valueClass() == BigDecimal.class) {
            return decimal;
          }
          return new BoundAggregate(
              decimal.fn(), staysWhole && number.isWholeNumber() ? asLong(text) : asDouble());
        };
    return new FieldAggregate(text, typed, exact);
  }

  private static FieldPath number(ElementFields<Object> input, String name) {
    FieldPath field = FieldPath.of(input, name);
    if (!Number.class.isAssignableFrom(field.valueClass())) {
      throw field.wrongType("name a field that holds numbers, or convert this one first");
    }
    return field;
  }

  private static FieldMapping asLong(String text) {
    return new FieldMapping(
        FieldType.INT64.withNullable(true),
        value -> {
          try {
            return ((BigDecimal) value).longValueExact();
          } catch (ArithmeticException e) {
            throw new IllegalStateException(
                "%s is %s, which is past the range of INT64; ask for it asDecimal"
                    .formatted(text, value),
                e);
          }
        },
        value -> BigDecimal.valueOf((Long) value));
  }

  private static FieldMapping asDouble() {
    return new FieldMapping(
        FieldType.DOUBLE.withNullable(true),
        value -> ((BigDecimal) value).doubleValue(),
        value -> BigDecimal.valueOf((Double) value));
  }
}
