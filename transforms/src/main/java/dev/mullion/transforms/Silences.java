package dev.mullion.transforms;

import dev.mullion.transforms.Timeout.Silence;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.coders.Coder;
import org.joda.time.Instant;

/** Reports a key that has had no event for {@code after}. */
record Silences<K, V>(long after, Coder<V> valueCoder) implements Operation<K, V, Silence<V>> {
  @Override
  public String describe() {
    return "timeout after " + Times.format(after) + " of silence";
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, Silence<V>> context) {
    return new KeyMachine<>() {
      private long firstSeen = NEVER;
      private long lastSeen;

      @SuppressWarnings("NullAway.Init") // A machine is given an event, or read, before all else.
      private V lastValue;

      @Override
      public void onEvent(Event<V> event) {
        firstSeen = Math.min(firstSeen, event.time());
        lastSeen = event.time();
        lastValue = event.value();
      }

      @Override
      public long wakeTime() {
        return firstSeen == NEVER ? NEVER : lastSeen + after;
      }

      @Override
      public void onWake() {
        long time = wakeTime();
        Silence<V> silence =
            new Silence<>(
                Instant.ofEpochMilli(firstSeen),
                Instant.ofEpochMilli(lastSeen),
                Instant.ofEpochMilli(time),
                lastValue);
        context.emitFinal(silence, time, context.keyPosition());
        firstSeen = NEVER;
      }

      @Override
      public void write(ByteSink out) {
        out.writeLong(firstSeen);
        out.writeLong(lastSeen - firstSeen);
        out.write(valueCoder, lastValue);
      }

      @Override
      public void read(ByteSource in) {
        firstSeen = in.readLong();
        lastSeen = firstSeen + in.readLong();
        lastValue = in.read(valueCoder);
      }
    };
  }
}
