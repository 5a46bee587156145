package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.store.Aggregator;
import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/**
 * Session windows.
 *
 * @param maxLength the longest that a session may be, if there is a limit
 */
record Sessions<K, V, A, O>(
    String shape,
    Gap<V> gap,
    @Nullable Long maxLength,
    Panes panes,
    Aggregator<V, A, O> aggregator,
    Coder<WindowResult<O>> resultCoder,
    boolean needsOrder)
    implements Operation<K, V, WindowResult<O>> {

  /** How long a session stays open after an event, in milliseconds above zero. */
  public interface Gap<V> extends Serializable {
    long after(V value);
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, WindowResult<O>> context) {
    return new SessionMachine<>(this, context);
  }

  @Override
  public String describe() {
    return shape + panes.describe();
  }

  @Override
  public long lateness() {
    return panes.lateness();
  }

  @Override
  public boolean takesOnArrival() {
    return panes.hasEarly();
  }

  @Override
  public boolean revises() {
    return panes.revises();
  }

  @Override
  public boolean prefersLongMoves() {
    return true;
  }

  /** The end of a session from {@code start} whose events keep it open until {@code reach}. */
  long endOf(long start, long reach) {
    return maxLength == null ? reach : Math.min(reach, start + maxLength);
  }

  /**
   * Whether an event can move the cut between later sessions, which can then be found again only
   * from each event's own time.
   */
  boolean canRecut() {
    return maxLength != null && revises();
  }
}
