package dev.mullion.transforms.schema;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.SeveralSizes;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.WindowSpec;
import dev.mullion.transforms.combine.AggregateFn;
import dev.mullion.transforms.combine.AggregateFns;
import dev.mullion.transforms.window.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A {@link GroupRows} bound to its input: what the operation is given, and how its results become
 * Rows.
 */
final class Grouping {
  /** Lists a result's values in the order of its fields. */
  private interface ValueLister<T> extends Serializable {
    void list(T result, List<@Nullable Object> values);
  }

  private final PCollection<Object> input;
  private final ElementFields<Object> fields;
  private final KeyFieldReader key;
  private final List<String> names;
  private final Outputs outputs;
  private final AggregateFn<Object, List<@Nullable Object>> fn;
  private final String meaning;

  Grouping(
      PCollection<Object> input, List<String> keyNames, Map<String, FieldAggregate> aggregates) {
    this.input = input;
    fields = ElementFields.of(input, "the input");
    key = KeyFieldReader.of(fields, keyNames);
    names = List.copyOf(aggregates.keySet());
    CoderRegistry registry = input.getPipeline().getCoderRegistry();
    List<BoundAggregate> bound =
        aggregates.values().stream().map(aggregate -> aggregate.bind(fields, registry)).toList();
    outputs = new Outputs(bound.stream().map(BoundAggregate::result).toList());
    fn =
        AggregateFns.together(
            bound.stream().<AggregateFn<Object, ?>>map(BoundAggregate::fn).toList());
    // Waiting events are stored field by field, so all the input's types are part of the state.
    meaning =
        "%s by %s of %s"
            .formatted(
                aggregates.values(), keyNames, FieldPath.describe(FieldType.row(fields.schema())));
  }

  /** What restored state must have been saved under. */
  String meaning() {
    return meaning;
  }

  PlainResults<Row, Row> windows(Aggregate windows, @Nullable String gapField) {
    Outputs computed = outputs;
    return windowRows(
        windows.spec(),
        gapField == null ? windows.perKey(fn) : windows.perKey(gapIn(gapField), fn),
        computed.fields(names, List.of("")),
        (aggregates, values) -> computed.list(List.of(aggregates), values),
        gapField == null ? "" : ", gap " + gapField);
  }

  PlainResults<Row, Row> sizes(SeveralSizes sizes) {
    return windowRows(
        sizes.spec(),
        sizes.perKey(fn),
        outputs.fields(names, suffixes(sizes.labels())),
        outputs::list,
        "");
  }

  PlainResults<Row, Row> trailing(Trailing ranges) {
    return eventRows(
        ranges.perKey(fn), outputs.fields(names, suffixes(ranges.labels())), outputs::list);
  }

  PlainResults<Row, Row> running(Running running) {
    Outputs computed = outputs;
    return eventRows(
        running.perKey(fn),
        computed.fields(names, List.of("")),
        (aggregates, values) -> computed.list(List.of(aggregates), values));
  }

  private static List<String> suffixes(List<String> labels) {
    return labels.stream().map(label -> "_" + label).toList();
  }

  private SerializableFunction<Object, Duration> gapIn(String name) {
    FieldPath gap = FieldPath.of(fields, name);
    if (!gap.isWholeNumber()) {
      throw gap.wrongType("a session's gap is a whole number of milliseconds");
    }
    return element ->
        Duration.millis(gap.apply(element) instanceof Number number ? number.longValue() : 0);
  }

  private <O> PlainResults<Row, Row> windowRows(
      WindowSpec spec,
      PerKey<Object, Object, WindowResult<O>> operation,
      List<Schema.Field> computed,
      ValueLister<O> aggregates,
      String moreMeaning) {
    boolean bounded = spec.shape() != Shape.GLOBAL;
    boolean revises = spec.revises();
    KeyFieldReader keys = key;
    List<Schema.Field> all = new ArrayList<>(keys.schemaFields());
    if (bounded) {
      all.add(Schema.Field.of("window_start", FieldType.DATETIME));
      all.add(Schema.Field.of("window_end", FieldType.DATETIME));
    }
    all.addAll(computed);
    if (revises) {
      all.add(Schema.Field.of("pane", FieldType.STRING));
      all.add(Schema.Field.of("revision", FieldType.INT64));
    }
    return apply(
        operation,
        meaning + moreMeaning,
        ResultSchema.of(all),
        (result, values) -> {
          WindowResult<O> window = result.getValue();
          values.addAll(keys.valuesOf(result.getKey()));
          if (bounded) {
            values.add(window.start());
            values.add(window.end());
          }
          aggregates.list(window.value(), values);
          if (revises) {
            values.add(label(window.pane()));
            values.add(window.revision());
          }
        });
  }

  private <O> PlainResults<Row, Row> eventRows(
      PerKey<Object, Object, KV<Object, O>> operation,
      List<Schema.Field> computed,
      ValueLister<O> aggregates) {
    ElementFields<Object> event = fields;
    List<Schema.Field> all = new ArrayList<>(event.schema().getFields());
    all.addAll(computed);
    return apply(
        operation,
        meaning,
        ResultSchema.of(all),
        (result, values) -> {
          for (int i = 0; i < event.schema().getFieldCount(); i++) {
            values.add(event.get(result.getValue().getKey(), i));
          }
          aggregates.list(result.getValue().getValue(), values);
        });
  }

  @SuppressWarnings({
    "ReferenceEquality",
    "NullAway"
  }) // Without panes, two outputs are one. A key may be null.
  private <O> PlainResults<Row, Row> apply(
      PerKey<Object, Object, O> operation,
      String stateMeaning,
      Schema schema,
      ValueLister<KV<Object, O>> lister) {
    // Flink finds restored state by this name.
    Results<Object, Object, O> results =
        input.apply("Keyed", operation.keyedBy(key, key.coder(), fields.coder(), stateMeaning));
    PCollection<Row> finals = rows("Finals", results.finals(), schema, lister);
    return new PlainResults<>(
        results.output() == results.finals()
            ? finals
            : rows("Panes", results.output(), schema, lister),
        finals,
        lateRows(results.late(), fields));
  }

  private static PCollection<Row> lateRows(
      PCollection<KV<Object, Late<Object>>> events, ElementFields<Object> fields) {
    Schema schema =
        Schema.builder()
            .addRowField("event", fields.schema())
            .addDateTimeField("event_time")
            .addDateTimeField("watermark")
            .addStringField("reason")
            .build();
    return rows(
        "Late",
        events,
        schema,
        (event, values) -> {
          Late<Object> late = event.getValue();
          Collections.addAll(
              values,
              fields.toRow(late.value()),
              late.eventTime(),
              late.watermark(),
              label(late.reason()));
        });
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <T> PCollection<Row> rows(
      String name, PCollection<T> results, Schema schema, ValueLister<T> lister) {
    return results.apply(name, ParDo.of(new RowFn<>(schema, lister))).setRowSchema(schema);
  }

  /** The aggregates' fields: for each aggregate, one for each size or range. */
  private record Outputs(List<FieldMapping> mappings) implements Serializable {
    List<Schema.Field> fields(List<String> names, List<String> suffixes) {
      List<Schema.Field> fields = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        for (String suffix : suffixes) {
          fields.add(Schema.Field.of(names.get(i) + suffix, mappings.get(i).type()));
        }
      }
      return fields;
    }

    void list(List<List<@Nullable Object>> bySize, List<@Nullable Object> values) {
      for (int i = 0; i < mappings.size(); i++) {
        for (List<@Nullable Object> aggregates : bySize) {
          values.add(mappings.get(i).toRow().orNull(aggregates.get(i)));
        }
      }
    }
  }

  private static final class RowFn<T> extends DoFn<T, Row> {
    private final Schema schema;
    private final ValueLister<T> lister;

    RowFn(Schema schema, ValueLister<T> lister) {
      this.schema = schema;
      this.lister = lister;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      List<@Nullable Object> values = new ArrayList<>(schema.getFieldCount());
      lister.list(context.element(), values);
      context.output(Row.withSchema(schema).attachValues(values));
    }
  }
}
