package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** Sends an input whose Beam elements are batches of events. */
@Internal
public final class BatchSender<K, V> extends Sender<List<Event<V>>, K, V> {
  private final SerializableFunction<V, K> keyOf;
  private transient @Nullable List<Event<V>> batch;

  public BatchSender(Plan<K, V, ?> plan, SerializableFunction<V, K> keyOf) {
    super(plan);
    this.keyOf = keyOf;
  }

  @Override
  boolean hold(List<Event<V>> events, long timestamp) {
    batch = events;
    return true;
  }

  @Override
  void writeHeld(BlockWriter.Outlet outlet) {
    if (batch != null) {
      batch.forEach(event -> writer.add(keyOf.apply(event.value()), event, outlet));
      batch = null;
      if (plan.answersAtOnce()) {
        writer.flush(outlet);
      }
    }
  }
}
