package dev.mullion.transforms;

import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/**
 * {@link Results} whose elements are not key-value pairs: those of {@link Globally}, and the Rows
 * of {@code GroupRows}.
 *
 * @param <O> a result
 * @param <L> a late event
 */
public record PlainResults<O, L>(PCollection<O> output, PCollection<O> finals, PCollection<L> late)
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
