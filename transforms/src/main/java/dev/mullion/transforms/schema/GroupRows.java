package dev.mullion.transforms.schema;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.SeveralSizes;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.combine.AggregateFn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.display.HasDisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a collection by the names of its fields, as Beam's {@code Group} does, and gives Rows.
 * The input holds Rows, Java records, or any type with a schema, such as a POJO or an AutoValue.
 *
 * <pre>{@code
 * PlainResults<Row, Row> hourly = payments.apply("Hourly",
 *     GroupRows.over(Aggregate.sliding(standardHours(1)).every(standardMinutes(1)))
 *         .byFieldNames("card")
 *         .aggregate(FieldAggregate.sum("cents"), "spend")
 *         .aggregateField("cents", Max.ofLongs(), "largest"));
 * }</pre>
 *
 * <p><b>Guarantee, late events and cost</b> are those of the operation given to {@code over}, which
 * also holds the step's settings, such as its shards. Null is a key like any other.
 *
 * <p>A late event's Row has {@code event}, {@code event_time}, {@code watermark} and {@code
 * reason}, which is {@code late} or {@code partly_late}.
 *
 * <p><b>Refusals.</b> Applying it throws {@link IllegalArgumentException} for a field that the
 * schema lacks, an aggregate that cannot take its field's type, a key whose coder is not
 * deterministic, or two fields of a result with one name. Restored state is refused if the key, the
 * aggregates or the input's schema have changed.
 *
 * <p>Instances are immutable, and the calls after {@code over} may come in any order.
 */
public final class GroupRows extends PTransform<PCollection<?>, PlainResults<Row, Row>> {
  /** Applies the operation, given the field with the sessions' gap if one was named. */
  private interface Scope {
    PlainResults<Row, Row> apply(Grouping grouping, @Nullable String gapField);
  }

  private final transient Scope scope;
  private final transient HasDisplayData operation;
  private final transient List<String> keyFields;
  private final transient Map<String, FieldAggregate> aggregates;
  private final transient @Nullable String gapField;

  private GroupRows(
      Scope scope,
      HasDisplayData operation,
      List<String> keyFields,
      Map<String, FieldAggregate> aggregates,
      @Nullable String gapField) {
    this.scope = scope;
    this.operation = operation;
    this.keyFields = keyFields;
    this.aggregates = aggregates;
    this.gapField = gapField;
  }

  /**
   * A Row for each key and window: the key's fields, {@code window_start} and {@code window_end}
   * unless the window is global, and the aggregates. With early panes or allowed lateness, {@code
   * pane} and {@code revision} follow.
   */
  public static GroupRows over(Aggregate windows) {
    return new GroupRows(
        (grouping, gapField) -> grouping.windows(windows, gapField),
        windows,
        List.of(),
        Map.of(),
        null);
  }

  /** The same, with each aggregate once for each size, named as {@code spend_1h} is. */
  public static GroupRows over(SeveralSizes sizes) {
    return withoutSessions(grouping -> grouping.sizes(sizes), sizes);
  }

  /** Each event's fields, and each aggregate once for each range, named as {@code spend_1h} is. */
  public static GroupRows over(Trailing ranges) {
    return withoutSessions(grouping -> grouping.trailing(ranges), ranges);
  }

  /** Each event's fields, and its key's aggregates so far. */
  public static GroupRows over(Running running) {
    return withoutSessions(grouping -> grouping.running(running), running);
  }

  private static GroupRows withoutSessions(
      Function<Grouping, PlainResults<Row, Row>> apply, HasDisplayData operation) {
    Scope scope =
        (grouping, gapField) -> {
          if (gapField != null) {
            throw new IllegalArgumentException(
                "a gap field (%s) goes only with Aggregate.sessions(); remove it"
                    .formatted(gapField));
          }
          return apply.apply(grouping);
        };
    return new GroupRows(scope, operation, List.of(), Map.of(), null);
  }

  /**
   * Sets the key, without which all events are one group. A name may be a path, as {@code
   * card.country} is, and a window's Row names it by its last part.
   */
  public GroupRows byFieldNames(String... names) {
    return byFieldNames(List.of(names));
  }

  public GroupRows byFieldNames(List<String> names) {
    return new GroupRows(scope, operation, List.copyOf(names), aggregates, gapField);
  }

  /**
   * For {@link Aggregate#sessions()}: the field with each event's gap, in milliseconds. Null counts
   * as 1 ms, as does anything less.
   */
  public GroupRows withGapField(String name) {
    return new GroupRows(scope, operation, keyFields, aggregates, name);
  }

  /** Adds one of Mullion's aggregates, as the field {@code outputName}. */
  public GroupRows aggregate(FieldAggregate aggregate, String outputName) {
    if (outputName.isBlank() || aggregates.containsKey(outputName)) {
      throw new IllegalArgumentException(
          "each aggregate needs a name of its own, so %s cannot be named \"%s\""
              .formatted(aggregate, outputName));
    }
    Map<String, FieldAggregate> more = new LinkedHashMap<>(aggregates);
    more.put(outputName, aggregate);
    return new GroupRows(scope, operation, keyFields, more, gapField);
  }

  /** Adds any function of a field's values that are not null. Its result may be null. */
  public GroupRows aggregateField(String field, CombineFn<?, ?, ?> fn, String outputName) {
    return aggregate(userAggregate(field, fn, null), outputName);
  }

  /** The same, where the result's type must be stated, as a Row's must. */
  public GroupRows aggregateField(String field, CombineFn<?, ?, ?> fn, Schema.Field output) {
    return aggregate(userAggregate(field, fn, output.getType()), output.getName());
  }

  /** Adds any function of a Row of these fields. */
  public GroupRows aggregateFields(
      List<String> fields, CombineFn<Row, ?, ?> fn, String outputName) {
    return aggregate(userAggregate(List.copyOf(fields), fn, null), outputName);
  }

  /** The same, where the result's type must be stated. */
  public GroupRows aggregateFields(
      List<String> fields, CombineFn<Row, ?, ?> fn, Schema.Field output) {
    return aggregate(userAggregate(List.copyOf(fields), fn, output.getType()), output.getName());
  }

  private static FieldAggregate userAggregate(
      String field, CombineFn<?, ?, ?> fn, @Nullable FieldType type) {
    return FieldAggregate.of(
        nameOf(fn) + "(" + field + ")",
        (input, registry) ->
            UserAggregates.ofField(FieldPath.of(input, field), fn, type, registry));
  }

  private static FieldAggregate userAggregate(
      List<String> fields, CombineFn<Row, ?, ?> fn, @Nullable FieldType type) {
    return FieldAggregate.of(
        nameOf(fn) + "(" + String.join(", ", fields) + ")",
        (input, registry) ->
            UserAggregates.ofFields(
                fields.stream().map(field -> FieldPath.of(input, field)).toList(),
                fn,
                type,
                registry));
  }

  private static String nameOf(CombineFn<?, ?, ?> fn) {
    if (fn instanceof AggregateFn<?, ?>) {
      return fn.toString();
    }
    return fn.getClass().isAnonymousClass() ? "CombineFn" : fn.getClass().getSimpleName();
  }

  @Override
  @SuppressWarnings("unchecked") // Elements are only read, through their own schema.
  public PlainResults<Row, Row> expand(PCollection<?> input) {
    if (aggregates.isEmpty()) {
      throw new IllegalArgumentException(
          "there is nothing to compute; add an aggregate, as in aggregate(FieldAggregate.count(), \"events\")");
    }
    return scope.apply(new Grouping((PCollection<Object>) input, keyFields, aggregates), gapField);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    operation.populateDisplayData(display);
    display
        .add(DisplayData.item("keyFields", keyFields.toString()))
        .add(DisplayData.item("aggregates", aggregates.toString()))
        .addIfNotNull(DisplayData.item("gapField", gapField));
  }
}
