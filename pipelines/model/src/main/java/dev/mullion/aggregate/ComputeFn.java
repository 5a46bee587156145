package dev.mullion.aggregate;

import dev.mullion.aggregate.Calls.Output;
import dev.mullion.aggregate.Calls.Slot;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.event.Event;
import java.util.Iterator;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** Runs all the aggregates of a compute in one pass, over events whose values hold its inputs. */
sealed class ComputeFn<V> extends CombineFn<Event<V>, Accumulator, Aggregated>
    permits ValueKeepingFn {
  private final SerializableFunction<V, Inputs> inputsOf;
  private final int[] inputOfSlot;
  final StateShape shape;
  private final Output[] outputs;

  ComputeFn(SerializableFunction<V, Inputs> inputsOf, List<Slot> slots, List<Output> outputs) {
    this.inputsOf = inputsOf;
    this.inputOfSlot = slots.stream().mapToInt(Slot::input).toArray();
    this.shape = StateShape.groupOf(slots.stream().map(slot -> slot.function().shape).toList());
    this.outputs = outputs.toArray(Output[]::new);
  }

  @Override
  public Accumulator createAccumulator() {
    return new Accumulator(shape.newParts());
  }

  @Override
  public Accumulator addInput(Accumulator accumulator, Event<V> event) {
    Inputs inputs = inputsOf.apply(event.value());
    accumulator.keyKinds = KeyFields.mergeKinds(accumulator.keyKinds, inputs.keyKinds);
    for (int slot = 0; slot < inputOfSlot.length; slot++) {
      inputs.addTo(accumulator.states[slot], inputOfSlot[slot], event);
    }
    return accumulator;
  }

  /** Changes and returns the first, and neither changes nor keeps the others. */
  @Override
  public Accumulator mergeAccumulators(Iterable<Accumulator> accumulators) {
    if (accumulators instanceof List<Accumulator> pair && pair.size() == 2) {
      // Every slice of every window comes this way, so it does without an iterator.
      pair.get(0).merge(pair.get(1));
      return pair.get(0);
    }
    Iterator<Accumulator> rest = accumulators.iterator();
    Accumulator merged = rest.hasNext() ? rest.next() : createAccumulator();
    rest.forEachRemaining(merged::merge);
    return merged;
  }

  @Override
  public Aggregated extractOutput(Accumulator accumulator) {
    return extractFrom(accumulator.states, accumulator.keyKinds);
  }

  /** The results, given a state or a tally for each slot. */
  final Aggregated extractFrom(Object[] slots, long keyKinds) {
    @Nullable Object[] values = new Object[outputs.length];
    for (int i = 0; i < values.length; i++) {
      Output output = outputs[i];
      values[i] = output.function().result.from().apply(slots[output.slot()], output.fraction());
    }
    return new Aggregated(keyKinds, values);
  }

  @Override
  public Coder<Accumulator> getAccumulatorCoder(CoderRegistry registry, Coder<Event<V>> input) {
    return new AccumulatorCoder(shape);
  }

  @Override
  public Coder<Aggregated> getDefaultOutputCoder(CoderRegistry registry, Coder<Event<V>> input) {
    return Aggregated.coder();
  }
}
