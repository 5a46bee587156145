package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;

/** Keeps a key's event unless it is less than {@code within} after the last one kept. */
record Deduplication<K, V>(long within) implements Operation<K, V, V> {
  @Override
  public String describe() {
    return "dedupe within " + Times.format(within);
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, V> context) {
    return new KeyMachine<>() {
      private long droppingUntil = NEVER;

      @Override
      public void onEvent(Event<V> event) {
        if (droppingUntil == NEVER) {
          droppingUntil = event.time() + within;
          context.emitFinal(event.value(), event.time(), event.position());
        }
      }

      @Override
      public long wakeTime() {
        return droppingUntil;
      }

      @Override
      public void onWake() {
        droppingUntil = NEVER;
      }

      @Override
      public void write(ByteSink out) {
        out.writeLong(droppingUntil);
      }

      @Override
      public void read(ByteSource in) {
        droppingUntil = in.readLong();
      }
    };
  }
}
