package dev.mullion.transforms;

import dev.mullion.transforms.coder.CombineCoders;
import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ValueKeeper;
import java.util.List;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * A user's CombineFn, whether it takes values or whole events.
 *
 * @param inputOf what the function takes of an event
 * @param inputCoderOf the coder of that, given the values' coder
 * @param seesOrder whether the function can tell events that share a time apart
 */
record Combining<V, I, A, O>(
    CombineFn<I, A, O> fn,
    SerializableFunction<Event<V>, I> inputOf,
    SerializableFunction<Coder<V>, Coder<I>> inputCoderOf,
    boolean seesOrder) {

  static <V, A, O> Combining<V, ?, A, O> ofValues(CombineFn<V, A, O> fn) {
    CombineFn<Event<V>, A, O> ordered = orderedFormOf(fn);
    return ordered == null
        ? new Combining<V, V, A, O>(fn, Event::value, coder -> coder, false)
        : ofEvents(ordered);
  }

  /** What to run in place of a function that is {@link InEventOrder}, or null for any other. */
  @SuppressWarnings("unchecked") // InEventOrder is declared over the function's own types.
  static <V, A, O> @Nullable CombineFn<Event<V>, A, O> orderedFormOf(CombineFn<V, A, O> fn) {
    return fn instanceof InEventOrder<?, ?, ?> ordered && ordered.needsEventOrder()
        ? ((InEventOrder<V, A, O>) ordered).overEvents()
        : null;
  }

  static <V, A, O> Combining<V, Event<V>, A, O> ofEvents(CombineFn<Event<V>, A, O> fn) {
    return new Combining<>(fn, event -> event, EventCoder::of, true);
  }

  Aggregator<V, A, O> aggregator(OperationFactory.Input<V> input)
      throws CannotProvideCoderException {
    Coder<I> inputCoder = inputCoderOf.apply(input.valueCoder());
    return aggregator(fn, inputOf, CombineCoders.ofAccumulator(fn, input.registry(), inputCoder));
  }

  Coder<O> outputCoder(OperationFactory.Input<V> input) throws CannotProvideCoderException {
    return CombineCoders.ofOutput(fn, input.registry(), inputCoderOf.apply(input.valueCoder()));
  }

  /** The function as one that aggregates a list of events all at once. */
  SerializableFunction<List<Event<V>>, O> overList() {
    CombineFn<I, A, O> capturedFn = fn;
    SerializableFunction<Event<V>, I> capturedInputOf = inputOf;
    return events -> capturedFn.apply(events.stream().map(capturedInputOf::apply).toList());
  }

  @SuppressWarnings("unchecked") // KeepsValues is declared over the function's own types.
  static <V, I, A, O> Aggregator<V, A, O> aggregator(
      CombineFn<I, A, O> fn, SerializableFunction<Event<V>, I> inputOf, Coder<A> coder) {
    return new Aggregator<>(
        fn,
        inputOf,
        coder,
        fn instanceof KeepsValues<?, ?> ? new Keeper<>((KeepsValues<A, O>) fn) : null);
  }

  private record Keeper<A, O>(KeepsValues<A, O> fn) implements ValueKeeper<A, O> {
    @Override
    public A summarize(A accumulator) {
      return fn.summarize(accumulator);
    }

    @Override
    public RangeTally<A, O> newTally() {
      KeepsValues.Tally<A, O> tally = fn.newTally();
      return new RangeTally<>(tally::add, tally::remove, tally::extract);
    }
  }
}
