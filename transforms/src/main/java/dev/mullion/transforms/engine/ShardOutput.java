package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/** Takes all that a {@link Shard} emits. */
@Internal
public interface ShardOutput<K, V, O> {
  void finalResult(Event<KV<K, O>> result);

  void pane(Event<KV<K, O>> pane);

  /** Takes an event that is timed by the watermark that judged it. */
  void late(Event<KV<K, V>> event, Instant eventTime, Instant watermark, boolean partly);

  /** Counts events that were not reported late. */
  void used(long events);

  /** Counts an event that found nothing to join. */
  void unmatched();
}
