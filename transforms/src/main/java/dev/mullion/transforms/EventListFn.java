package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.window.Eviction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** A CombineFn that keeps events themselves, and hands them in event order to a function. */
abstract class EventListFn<V, O> extends CombineFn<Event<V>, List<Event<V>>, O> {
  final SerializableFunction<List<Event<V>>, O> finisher;

  private EventListFn(SerializableFunction<List<Event<V>>, O> finisher) {
    this.finisher = finisher;
  }

  /** Keeps every event. */
  public static <V, O> EventListFn<V, O> all(SerializableFunction<List<Event<V>>, O> finisher) {
    return new All<>(finisher);
  }

  /** Keeps only the events that {@code eviction} may yet spare. */
  public static <V, O> EventListFn<V, O> newest(
      Eviction eviction, SerializableFunction<List<Event<V>>, O> finisher) {
    return new Newest<>(eviction, finisher);
  }

  /** Drops what need not be kept; may leave the list as it is until that is worth doing. */
  void afterGrowth(List<Event<V>> events, int sizeBefore) {}

  void putInOrder(List<Event<V>> events) {
    events.sort(Event.order());
  }

  @Override
  public List<Event<V>> createAccumulator() {
    return new ArrayList<>();
  }

  @Override
  public List<Event<V>> addInput(List<Event<V>> events, Event<V> event) {
    events.add(event);
    afterGrowth(events, events.size() - 1);
    return events;
  }

  @Override
  public List<Event<V>> mergeAccumulators(Iterable<List<Event<V>>> lists) {
    Iterator<List<Event<V>>> each = lists.iterator();
    List<Event<V>> merged = each.next();
    int sizeBefore = merged.size();
    each.forEachRemaining(merged::addAll);
    afterGrowth(merged, sizeBefore);
    return merged;
  }

  @Override
  public O extractOutput(List<Event<V>> events) {
    putInOrder(events);
    return finisher.apply(events);
  }

  private static final class Newest<V, O> extends EventListFn<V, O> {
    private final Eviction eviction;

    Newest(Eviction eviction, SerializableFunction<List<Event<V>>, O> finisher) {
      super(finisher);
      this.eviction = eviction;
    }

    @Override
    void afterGrowth(List<Event<V>> events, int sizeBefore) {
      // Looking only as the size passes a step of a quarter to a half makes an event cost O(log n).
      int step = Math.max(Integer.highestOneBit(events.size()) / 2, 4);
      if (events.size() / step > sizeBefore / step) {
        events.sort(Event.order());
        int dropped = eviction.dropCount(events);
        // Dropping a few would leave the list just under the step, to be sorted again at once.
        if (dropped >= step / 2) {
          events.subList(0, dropped).clear();
        }
      }
    }

    @Override
    void putInOrder(List<Event<V>> events) {
      super.putInOrder(events);
      events.subList(0, eviction.dropCount(events)).clear();
    }
  }

  private static final class All<V, O> extends EventListFn<V, O>
      implements KeepsValues<List<Event<V>>, O> {
    All(SerializableFunction<List<Event<V>>, O> finisher) {
      super(finisher);
    }

    @Override
    public List<Event<V>> summarize(List<Event<V>> partial) {
      return List.of();
    }

    @Override
    public Tally<List<Event<V>>, O> newTally() {
      return new Tally<>() {
        // Lists, because events from two workers may have one time and one position.
        private final TreeMap<Event<V>, List<Event<V>>> ordered = new TreeMap<>(Event.order());

        @Override
        public void add(List<Event<V>> partial) {
          partial.forEach(
              event -> ordered.computeIfAbsent(event, e -> new ArrayList<>(1)).add(event));
        }

        @Override
        public void remove(List<Event<V>> partial) {
          partial.forEach(ordered::remove);
        }

        @Override
        public O extract(List<Event<V>> summary) {
          List<Event<V>> events = new ArrayList<>(ordered.size());
          ordered.values().forEach(events::addAll);
          return finisher.apply(events);
        }
      };
    }
  }
}
