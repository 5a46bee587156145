package dev.mullion.embed;

import dev.mullion.embed.EventsToRowsFn.Column;
import dev.mullion.expr.Type;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.StreamSchema;
import dev.mullion.planner.Flow;
import dev.mullion.planner.JobPipeline;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.ValueType;
import dev.mullion.sink.TypedRows;
import dev.mullion.step.OutputMode;
import dev.mullion.transforms.event.EventStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/** Adds to the pipeline the collections of Rows that come out of a job's streams. */
final class OutputRows {
  private static final Set<String> TIMES_OF_LATE_ROWS = Set.of("event_time", "watermark");

  private final JobPipeline job;
  private final PassedOnTypes types;
  private final List<PCollection<Row>> rejected = new ArrayList<>();

  OutputRows(JobPipeline job, PassedOnTypes types) {
    this.job = job;
    this.types = types;
  }

  /** Takes the types that the caller stated for some of the step's fields. */
  JobResults.StepRows ofStep(String step, Map<String, FieldType> stated) {
    StreamSchema schema = job.plan().schemaOf(step);
    for (String field : stated.keySet()) {
      if (!schema.names().contains(field)) {
        throw new IllegalArgumentException(
            "the step %s has no field \"%s\" to give a type; its fields are %s"
                .formatted(step, field, String.join(", ", schema.names())));
      }
    }
    List<Column> columns =
        schema.names().stream().map(name -> column(step, name, stated.get(name))).toList();
    Flow flow = job.stream(step);
    PCollection<Row> finals = rows(step, flow.finals(), OutputMode.finals(), columns);
    return new JobResults.StepRows(
        flow.isRevised() ? rows(step, flow.panes(), OutputMode.panes(), columns) : finals, finals);
  }

  private Column column(String step, String name, @Nullable FieldType stated) {
    Type known = job.plan().schemaOf(step).typeOf(name);
    FieldType type =
        stated != null
            ? stated
            : types
                .passedOn(step, name)
                .orElseGet(() -> BeamValues.fieldTypeOf(TypedRows.valueType(known)))
                .withNullable(true);
    boolean isTime = BeamValues.valueTypeOf(type) == ValueType.TIME;
    return new Column(Field.named(name), type, isTime ? known.timeReader() : null);
  }

  PCollection<Row> late() {
    return reports(JobPlan.LATE, JobPlan.LATE_LAYOUT);
  }

  /** Ask last, since any other output may reject a row. */
  PCollection<Row> rejected() {
    PCollection<Row> byJob = reports(JobPlan.REJECTED, Rejected.LAYOUT);
    return PCollectionList.of(byJob)
        .and(rejected)
        .apply("rejected.all", Flatten.pCollections())
        .setRowSchema(EventsToRowsFn.REJECTED);
  }

  private PCollection<Row> reports(String stream, Layout layout) {
    List<Column> columns =
        layout.names().stream()
            .map(
                name ->
                    new Column(
                        Field.named(name),
                        TIMES_OF_LATE_ROWS.contains(name) ? FieldType.DATETIME : FieldType.STRING,
                        null))
            .toList();
    return rows(stream, job.stream(stream).finals(), OutputMode.finals(), columns);
  }

  private <V> PCollection<Row> rows(
      String stream, EventStream<V> events, OutputMode<V> mode, List<Column> columns) {
    var fn = new EventsToRowsFn<>(stream, mode, columns, job.plan().zone());
    PCollectionTuple outputs =
        events
            .batches()
            .apply(
                stream + ".output." + mode.name(),
                ParDo.of(fn)
                    .withOutputTags(EventsToRowsFn.ROWS, TupleTagList.of(EventsToRowsFn.UNFIT)));
    rejected.add(outputs.get(EventsToRowsFn.UNFIT).setRowSchema(EventsToRowsFn.REJECTED));
    return outputs.get(EventsToRowsFn.ROWS).setRowSchema(fn.schema());
  }
}
