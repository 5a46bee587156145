package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.transforms.Combine.CombineFn;

/**
 * Implemented by a {@code CombineFn} whose result may depend on {@linkplain Event#order event
 * order}, as "first" does. Beam gives a function only values, in any order. Mullion's operations
 * run {@link #overEvents} in its place, which also gets each value's time and position.
 *
 * @param <InputT> the function's input
 * @param <AccumT> the function's accumulator
 * @param <OutputT> the function's output
 */
public interface InEventOrder<InputT, AccumT, OutputT> {
  /** If false, the function itself is run, which is cheaper. */
  boolean needsEventOrder();

  /** The same function over whole events, which still reach it in any order. */
  CombineFn<Event<InputT>, AccumT, OutputT> overEvents();
}
