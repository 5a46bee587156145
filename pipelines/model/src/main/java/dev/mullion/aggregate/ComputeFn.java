package dev.mullion.aggregate;

import dev.mullion.aggregate.Calls.Output;
import dev.mullion.aggregate.Calls.Slot;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.Recent;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.util.BitSet;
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
  private final @Nullable BigDecimal[] lagOfSlot;
  final StateShape shape;
  private final Output[] outputs;
  private final Generations lineage;
  private final int generation;

  ComputeFn(
      SerializableFunction<V, Inputs> inputsOf,
      List<Slot> slots,
      List<Output> outputs,
      Generations lineage) {
    this.lineage = lineage;
    this.generation = lineage.newest();
    this.inputsOf = inputsOf;
    this.inputOfSlot = slots.stream().mapToInt(Slot::input).toArray();
    this.lagOfSlot = slots.stream().map(Slot::lag).toArray(BigDecimal[]::new);
    this.shape = lineage.shape();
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
    if (inputs.generation != generation) {
      return addEarlier(accumulator, inputs, event);
    }
    for (int slot = 0; slot < inputOfSlot.length; slot++) {
      inputs.addTo(accumulator.states[slot], inputOfSlot[slot], event);
    }
    return accumulator;
  }

  /** Adds an event that waited in state while the aggregates changed. */
  private Accumulator addEarlier(Accumulator accumulator, Inputs inputs, Event<V> event) {
    int[] inputOf = lineage.earlier(inputs.generation).inputOf();
    for (int slot = 0; slot < inputOf.length; slot++) {
      BigDecimal lag = lagOfSlot[slot];
      if (inputOf[slot] != Generations.ABSENT) {
        inputs.addTo(accumulator.states[slot], inputOf[slot], event);
      } else if (lag != null) {
        // It may lie between events that were read after the change, and a lag must count it.
        accumulator.states[slot].add(Recent.gap(lag), event);
      }
    }
    accumulator.oldest = Math.min(accumulator.oldest, inputs.generation);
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
    return extractFrom(accumulator.states, accumulator);
  }

  /** The results, given a state or a tally for each slot. */
  final Aggregated extractFrom(Object[] slots, Accumulator summary) {
    @Nullable Object[] values = new Object[outputs.length];
    for (int i = 0; i < values.length; i++) {
      Output output = outputs[i];
      values[i] = output.function().result.from().apply(slots[output.slot()], output.fraction());
    }
    if (generation == 0) {
      return new Aggregated(summary.keyKinds, values);
    }
    BitSet unknown = new BitSet(values.length);
    for (int i = 0; i < values.length; i++) {
      // A lag looks back only so many events, however many its key has had.
      if (lineage.bornIn(i) > summary.oldest
          && !(slots[outputs[i].slot()] instanceof Recent recent && recent.reachesBack())) {
        unknown.set(i);
        values[i] = null;
      }
    }
    return new Aggregated(summary.keyKinds, generation, values, unknown);
  }

  @Override
  public Coder<Accumulator> getAccumulatorCoder(CoderRegistry registry, Coder<Event<V>> input) {
    return new AccumulatorCoder(lineage);
  }

  @Override
  public Coder<Aggregated> getDefaultOutputCoder(CoderRegistry registry, Coder<Event<V>> input) {
    return Aggregated.coder();
  }
}
