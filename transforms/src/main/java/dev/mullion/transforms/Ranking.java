package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.beam.sdk.transforms.SerializableComparator;
import org.apache.beam.sdk.values.KV;

/**
 * Ranks a key's events at each instant, largest first, and keeps those of rank {@code n} or less.
 */
record Ranking<K, V>(int n, SerializableComparator<V> order)
    implements Operation<K, V, KV<V, Long>> {

  @Override
  public String describe() {
    return "top " + n;
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, KV<V, Long>> context) {
    return new KeyMachine<>() {
      private final TreeMap<V, List<Event<V>>> leaders = new TreeMap<>(order.reversed());
      private long held;
      private long instant;

      @Override
      public void onEvent(Event<V> event) {
        instant = event.time();
        leaders.computeIfAbsent(event.value(), value -> new ArrayList<>(1)).add(event);
        held++;
        if (held - leaders.lastEntry().getValue().size() >= n) {
          held -= leaders.pollLastEntry().getValue().size();
        }
      }

      @Override
      public long wakeTime() {
        return held == 0 ? NEVER : instant + 1;
      }

      @Override
      public void onWake() {
        long rank = 1;
        for (List<Event<V>> equals : leaders.values()) {
          for (Event<V> event : equals) {
            context.emitFinal(KV.of(event.value(), rank), instant, event.position());
          }
          rank += equals.size();
        }
        leaders.clear();
        held = 0;
      }

      // An instant is played whole between two commits, so this machine is never stored.
      @Override
      public void write(ByteSink out) {
        throw new IllegalStateException("a ranking outlived its instant");
      }

      @Override
      public void read(ByteSource in) {
        throw new IllegalStateException("a ranking outlived its instant");
      }
    };
  }
}
