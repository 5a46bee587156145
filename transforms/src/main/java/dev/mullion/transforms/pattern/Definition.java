package dev.mullion.transforms.pattern;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PartialAggregate;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.SerializableBiFunction;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Says which events one name of a pattern can take. */
@Internal
public interface Definition<V> extends Serializable {
  /** The definition at work for one key. */
  interface Judge<V> {
    /** Sees each of the key's events in order, before it is asked of that one. */
    default void see(Event<V> event) {}

    boolean takes(V value);

    default void write(ByteSink out) {}

    default void read(ByteSource in) {}
  }

  Judge<V> newJudge();

  /** Whether a judge has state, which then lasts until the input ends. */
  boolean remembers();

  /** A condition on the event alone. */
  record OfEvent<V>(SerializableFunction<V, Boolean> condition) implements Definition<V> {
    @Override
    public Judge<V> newJudge() {
      return condition::apply;
    }

    @Override
    public boolean remembers() {
      return false;
    }
  }

  /** A condition on the event, and on an aggregate of the key's events up to and including it. */
  record OfPast<V, A, P>(
      Aggregator<V, A, P> aggregator, SerializableBiFunction<V, P, Boolean> condition)
      implements Definition<V> {
    @Override
    public Judge<V> newJudge() {
      return new Judge<>() {
        private PartialAggregate<A> past = aggregator.empty();

        @Override
        public void see(Event<V> event) {
          aggregator.add(past, event, Aggregator.NO_MARK);
        }

        @Override
        public boolean takes(V value) {
          PartialAggregate<A> copy = aggregator.empty();
          aggregator.merge(copy, past);
          return condition.apply(value, aggregator.extract(copy));
        }

        @Override
        public void write(ByteSink out) {
          aggregator.write(past, out);
        }

        @Override
        public void read(ByteSource in) {
          past = aggregator.read(in);
        }
      };
    }

    @Override
    public boolean remembers() {
      return true;
    }
  }
}
