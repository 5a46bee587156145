package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import java.io.Serializable;

/**
 * Lets each of a key's windows take something from the one before, as when a {@linkplain
 * Aggregate#withFill filled} window repeats the last reading. With size 10, a fill of 20, readings
 * of 4 at 0 and 6 at 30, and a carry that puts what it kept in place of nothing, the windows from 0
 * give 4, 4, 4, 6, 6 and 6.
 *
 * <p><b>Guarantee.</b> A final result takes from the key's previous final result, and a pane from
 * its previous pane, also across a restore. What is kept goes with the rest of the key's state,
 * when it has no window left to emit.
 *
 * <p><b>Cost.</b> One kept value in each key's cell, or two if there are panes; keep it small.
 *
 * @param <O> a window's aggregate
 */
@FunctionalInterface
public interface Carry<O> extends Serializable {
  /** The value to emit in place of {@code value}, given what was kept of the one before. */
  O apply(O value, O kept);

  /** What to keep of a value that was emitted; all of it by default. */
  default O keep(O emitted) {
    return emitted;
  }

  /** {@code windows} with this carry. */
  default <K, V> PerKey<K, V, WindowResult<O>> across(PerKey<K, V, WindowResult<O>> windows) {
    return windows.running(
        input -> {
          OperationFactory.Made<K, V, WindowResult<O>> plain = windows.factory().make(input);
          return new OperationFactory.Made<>(
              new Carrying<>(plain.operation(), this, plain.outputCoder()), plain.outputCoder());
        });
  }
}
