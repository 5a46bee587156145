package dev.mullion.transforms.schema;

import dev.mullion.transforms.Results;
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
 * What {@link GroupRows} emits: Rows with a schema, in the global window, and timed as {@link
 * dev.mullion.transforms.Results} are.
 *
 * @param output every result as it is emitted: early panes, corrections and retractions too
 * @param finals each result once, when it can no longer change. It is {@code output} itself unless
 *     early panes or allowed lateness are on.
 * @param late the events that were not taken, with the fields {@code event}, {@code event_time},
 *     {@code watermark} and {@code reason}, which is {@code late} or {@code partly_late}
 */
public record RowResults(PCollection<Row> output, PCollection<Row> finals, PCollection<Row> late)
    implements POutput {

  @Override
  public Pipeline getPipeline() {
    return output.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return Results.tagged(output, finals, late);
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
