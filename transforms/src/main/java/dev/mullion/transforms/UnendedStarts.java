package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PagedQueue;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Reports each start event that no end event follows within {@code after}. */
record UnendedStarts<K, V>(
    long after,
    SerializableFunction<V, Boolean> isStart,
    SerializableFunction<V, Boolean> isEnd,
    Coder<Event<V>> eventCoder)
    implements Operation<K, V, V> {

  @Override
  public String describe() {
    return "timeout after " + Times.format(after) + " from a start";
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, V> context) {
    return new KeyMachine<>() {
      private final PagedQueue<Event<V>> waiting = new PagedQueue<>(context.pages(), eventCoder);

      /** An end also answers the starts after it in its own instant, so no commit sees this set. */
      private long endedAt = NEVER;

      @Override
      public void onEvent(Event<V> event) {
        if (isEnd.apply(event.value())) {
          waiting.clear();
          endedAt = event.time();
        } else if (endedAt == NEVER && isStart.apply(event.value())) {
          waiting.add(event);
        }
      }

      @Override
      public long wakeTime() {
        if (endedAt != NEVER) {
          return endedAt + 1;
        }
        return waiting.isEmpty() ? NEVER : waiting.peek().time() + after + 1;
      }

      @Override
      public void onWake() {
        if (endedAt != NEVER) {
          endedAt = NEVER;
        } else {
          Event<V> start = waiting.remove();
          context.emitFinal(start.value(), start.time() + after, start.position());
        }
      }

      @Override
      public void write(ByteSink out) {
        waiting.write(out);
      }

      @Override
      public void read(ByteSource in) {
        waiting.read(in);
      }
    };
  }
}
