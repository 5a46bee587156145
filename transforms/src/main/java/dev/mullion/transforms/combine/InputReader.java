package dev.mullion.transforms.combine;

import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Takes from an input what an aggregate needs, and adds that to its state. */
interface InputReader<InputT> extends Serializable {
  /** Takes an input that is not null. {@code place} has its time and position. */
  void add(AggregateState state, InputT input, Event<?> place);

  /** What inputs must be, as far as that is known. */
  default TypeDescriptor<?> inputType() {
    return TypeDescriptor.of(Object.class);
  }

  /** This feed, for inputs of a known type. */
  default InputReader<InputT> taking(TypeDescriptor<?> type) {
    return new Typed<>(this, type);
  }

  /** A feed that knows its type. */
  record Typed<T>(InputReader<T> feed, TypeDescriptor<?> inputType) implements InputReader<T> {
    @Override
    public void add(AggregateState state, T input, Event<?> place) {
      feed.add(state, input, place);
    }
  }
}
