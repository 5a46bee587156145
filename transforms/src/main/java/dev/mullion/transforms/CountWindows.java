package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Grids;
import org.jspecify.annotations.Nullable;

/**
 * Count windows: the last {@code size} events at each {@code every}-th.
 *
 * @param timeout how long an event may wait to be reported, if there is a limit
 */
record CountWindows<K, V, A, O>(
    String shape,
    long size,
    long every,
    @Nullable Long timeout,
    Panes panes,
    Aggregator<V, A, O> aggregator)
    implements Operation<K, V, WindowResult<O>> {

  /** Refuses a size and step that make no windows. */
  public static void validate(long size, long every) {
    Grids.requireStep(size, every, size, every, "for windows that do not overlap leave every out");
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, WindowResult<O>> context) {
    return new CountWindowMachine<>(this, context);
  }

  @Override
  public String describe() {
    return shape + panes.describe();
  }

  @Override
  public boolean revises() {
    return panes.revises();
  }

  @Override
  public long outputDelay() {
    return timeout == null ? UNTIL_END : timeout;
  }
}
