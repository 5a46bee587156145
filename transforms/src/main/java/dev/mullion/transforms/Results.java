package dev.mullion.transforms;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/**
 * What a {@link PerKey} transform emits, in the global window.
 *
 * <p>Beam's own windows after it drop no result. The step holds the watermark back for those that
 * may still come, and one that the watermark has passed all the same, such as a count window that
 * the end of an unbounded input finishes, has the watermark as its timestamp.
 *
 * @param output every result as it is emitted, at its event time: early panes, corrections and
 *     retractions too
 * @param finals each result once, when it can no longer change. It is {@code output} itself unless
 *     early panes or allowed lateness are on.
 * @param late the events that were not taken, each at the watermark that judged it, so that a
 *     windowed write after it does not drop it for being late
 */
public record Results<K, V, O>(
    PCollection<KV<K, O>> output, PCollection<KV<K, O>> finals, PCollection<KV<K, Late<V>>> late)
    implements POutput {

  @Override
  public Pipeline getPipeline() {
    return output.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return tagged(output, finals, late);
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}

  @SuppressWarnings("ReferenceEquality") // Beam wants each collection listed once.
  static Map<TupleTag<?>, PValue> tagged(PValue panes, PValue finals, PValue late) {
    Map<TupleTag<?>, PValue> outputs = new LinkedHashMap<>();
    outputs.put(new TupleTag<>("finals"), finals);
    outputs.put(new TupleTag<>("late"), late);
    if (panes != finals) {
      outputs.put(new TupleTag<>("panes"), panes);
    }
    return outputs;
  }
}
