package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.Aggregator;
import java.util.function.LongFunction;
import org.apache.beam.sdk.annotations.Internal;

/**
 * Says that a key's on-time events in one slice may travel as one partial aggregate.
 *
 * @param sliceAt the slice that holds a time
 */
@Internal
public record Slicing<V, A>(Aggregator<V, A, ?> aggregator, LongFunction<Slice> sliceAt) {}
