package dev.mullion.transforms.store;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.beam.sdk.annotations.Internal;

/**
 * The store's view of a function that implements the API's {@code KeepsValues}, which has the
 * rules.
 */
@Internal
public interface ValueKeeper<A, O> extends Serializable {
  A summarize(A accumulator);

  RangeTally<A, O> newTally();

  /** The kept values of a range that moves. */
  record RangeTally<A, O>(Consumer<A> add, Consumer<A> remove, Function<A, O> extract) {}
}
