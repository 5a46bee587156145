package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import java.util.Collection;

/** An operation that has a {@code compute}. */
public sealed interface Aggregating extends StepOperation.Stateful
    permits WindowOperation, TrailingOperation, RunningOperation, MatchOperation {
  Compute compute();

  /** This operation with {@code compute} in place of its own. */
  Aggregating with(Compute compute);

  /** The fields of its rows that come from {@link #compute}. */
  default Collection<String> computedFields() {
    return compute().names();
  }

  /** Whether its windows or ranges begin at set times, and not with a key's first event. */
  default boolean beginsByTheClock() {
    return false;
  }
}
