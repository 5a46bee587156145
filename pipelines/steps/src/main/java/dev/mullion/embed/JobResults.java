package dev.mullion.embed;

import dev.mullion.plan.JobPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;

/**
 * What {@link JobSteps} emits: Rows with a schema, in the global window. A Row's timestamp is its
 * event time or, if the watermark has passed that, the watermark.
 */
public final class JobResults implements POutput {
  record StepRows(PCollection<Row> output, PCollection<Row> finals) {}

  private final Map<String, StepRows> steps;
  private final PCollection<Row> late;
  private final PCollection<Row> rejected;

  JobResults(Map<String, StepRows> steps, PCollection<Row> late, PCollection<Row> rejected) {
    this.steps = steps;
    this.late = late;
    this.rejected = rejected;
  }

  /** The steps that have an output. */
  public List<String> steps() {
    return List.copyOf(steps.keySet());
  }

  /** The step's rows as they are emitted: early panes, corrections and retractions too. */
  public PCollection<Row> output(String step) {
    return rowsOf(step).output();
  }

  /** Each of the step's rows once, when it can no longer change. */
  public PCollection<Row> finals(String step) {
    return rowsOf(step).finals();
  }

  /**
   * The events that a step did not take: {@code step}, {@code reason}, {@code event_time}, {@code
   * watermark}, {@code origin}, and the {@code event} as JSON.
   */
  public PCollection<Row> late() {
    return late;
  }

  /**
   * The rows that could not be used: {@code reason}, {@code message}, {@code origin}, and the row
   * as JSON in {@code raw}.
   */
  public PCollection<Row> rejected() {
    return rejected;
  }

  private StepRows rowsOf(String step) {
    StepRows rows = steps.get(step);
    if (rows == null) {
      throw new IllegalArgumentException(
          "no output is named \"%s\"; there are %s"
              .formatted(step, String.join(", ", steps.keySet())));
    }
    return rows;
  }

  @Override
  public Pipeline getPipeline() {
    return late.getPipeline();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Beam wants each collection listed once.
  public Map<TupleTag<?>, PValue> expand() {
    Map<TupleTag<?>, PValue> outputs = new LinkedHashMap<>();
    steps.forEach(
        (step, rows) -> {
          outputs.put(new TupleTag<>(step), rows.output());
          if (rows.finals() != rows.output()) {
            outputs.put(new TupleTag<>(step + ".finals"), rows.finals());
          }
        });
    outputs.put(new TupleTag<>(JobPlan.LATE), late);
    outputs.put(new TupleTag<>(JobPlan.REJECTED), rejected);
    return outputs;
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
