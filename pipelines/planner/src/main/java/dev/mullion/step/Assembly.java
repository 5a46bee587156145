package dev.mullion.step;

import dev.mullion.flow.Flow;
import dev.mullion.flow.Origins;
import dev.mullion.job.Redactor;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.EventStream;
import org.apache.beam.sdk.values.PCollection;

/** The pipeline that is being built, as a step sees it. */
public interface Assembly {
  /** The output of a source, or of an earlier step. */
  Flow flowOf(String name);

  Origins origins();

  Redactor redactor();

  /** Whether a sink reads every pane of {@code step}, directly or through stateless steps. */
  boolean readsPanesOf(String step);

  /** Whether {@code step} has state from when {@code 7} and {@code 7.0} were two keys. */
  boolean isKeyedAsWritten(String step);

  /** Takes rows that the transform named {@code stage} rejected. */
  void rejected(String stage, PCollection<Rejected> rows);

  /** Takes the rows of {@code STEP.late}. */
  void late(String step, EventStream<Row> rows);
}
