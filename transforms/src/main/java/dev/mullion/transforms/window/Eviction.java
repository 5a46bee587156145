package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;

/** Says which of a window's events count. Each rule here keeps the newest, so it can be merged. */
@Internal
public sealed interface Eviction extends Serializable {
  /** How many of the oldest to drop from {@code events}, which are in event order. */
  int dropCount(List<? extends Event<?>> events);

  /** Keeps the newest {@code count} events. */
  record KeepLast(int count) implements Eviction {
    @Override
    public int dropCount(List<? extends Event<?>> events) {
      return Math.max(0, events.size() - count);
    }

    @Override
    public String toString() {
      return "keeping the last " + count;
    }
  }

  /** Keeps the events at most {@code millis} older than the newest. */
  record KeepWithin(long millis) implements Eviction {
    @Override
    public int dropCount(List<? extends Event<?>> events) {
      int dropped = 0;
      while (dropped < events.size()
          && events.get(dropped).time() < events.get(events.size() - 1).time() - millis) {
        dropped++;
      }
      return dropped;
    }

    @Override
    public String toString() {
      return "keeping those within " + Times.format(millis);
    }
  }
}
