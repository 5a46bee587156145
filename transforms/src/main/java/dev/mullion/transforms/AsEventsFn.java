package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.Position;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;

/** Puts each element's timestamp into its value, where a {@code CombineFn} can see it. */
final class AsEventsFn<K, V> extends DoFn<KV<K, V>, KV<K, Event<V>>> {
  static <K, V> PCollection<KV<K, Event<V>>> applyTo(PCollection<KV<K, V>> input) {
    KvCoder<K, V> coder = PerKey.kvCoderOf(input);
    return input
        .apply("AsEvents", ParDo.of(new AsEventsFn<K, V>()))
        .setCoder(KvCoder.of(coder.getKeyCoder(), EventCoder.of(coder.getValueCoder())));
  }

  @ProcessElement
  public void process(
      @Element KV<K, V> element, @Timestamp Instant time, OutputReceiver<KV<K, Event<V>>> out) {
    out.output(
        KV.of(element.getKey(), Event.onTime(element.getValue(), time.getMillis(), Position.NONE)));
  }
}
