package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.KeepsValues;
import java.util.function.BiFunction;
import org.apache.beam.sdk.annotations.Internal;

/** The tally of a shape that grows, in the form that the engine takes. */
@Internal
public final class ShapeTally<S extends AggregateState, O> implements KeepsValues.Tally<S, O> {
  private final AggregateState.Tally tally;
  private final BiFunction<Object, S, O> resultOf;

  /** {@code resultOf} takes what answers for the range, and the range's summary. */
  public ShapeTally(StateShape shape, BiFunction<Object, S, O> resultOf) {
    this.tally = shape.newTally();
    this.resultOf = resultOf;
  }

  @Override
  public void add(S piece) {
    tally.merge(piece);
  }

  @Override
  public void remove(S piece) {
    tally.remove(piece);
  }

  @Override
  public O extract(S summary) {
    return resultOf.apply(tally.beside(summary), summary);
  }
}
