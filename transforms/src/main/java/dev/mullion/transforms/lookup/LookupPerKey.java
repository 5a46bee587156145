package dev.mullion.transforms.lookup;

import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.display.HasDisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** A lookup for each element of a keyed collection, wherever its table comes from. */
final class LookupPerKey<K, V, OutputT>
    extends PTransform<PCollection<KV<K, V>>, PCollection<KV<K, OutputT>>> {
  private final transient ParDo.SingleOutput<KV<K, V>, KV<K, OutputT>> enrich;
  private final transient Coder<OutputT> outputCoder;
  private final transient HasDisplayData shown;

  LookupPerKey(
      ParDo.SingleOutput<KV<K, V>, KV<K, OutputT>> enrich,
      Coder<OutputT> outputCoder,
      HasDisplayData shown) {
    super("Lookup");
    this.enrich = enrich;
    this.outputCoder = outputCoder;
    this.shown = shown;
  }

  @Override
  public Map<TupleTag<?>, PValue> getAdditionalInputs() {
    return enrich.getAdditionalInputs();
  }

  @Override
  public PCollection<KV<K, OutputT>> expand(PCollection<KV<K, V>> input) {
    if (!(input.getCoder() instanceof KvCoder<K, V> inputCoder)) {
      throw new IllegalArgumentException(
          "a lookup's input must have a KvCoder, but has "
              + input.getCoder()
              + "; call setCoder(KvCoder.of(keyCoder, valueCoder)) on it");
    }
    return input
        .apply("Enrich", enrich)
        .setCoder(KvCoder.of(inputCoder.getKeyCoder(), outputCoder));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    shown.populateDisplayData(display);
  }
}
