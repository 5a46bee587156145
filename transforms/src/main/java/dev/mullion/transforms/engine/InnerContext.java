package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.Pages;
import org.apache.beam.sdk.annotations.Internal;

/**
 * The context of a machine that runs inside another: it sees what the outer one sees, and emits to
 * it.
 */
@Internal
public interface InnerContext<K, O> extends KeyContext<K, O> {
  KeyContext<K, ?> outer();

  @Override
  default K key() {
    return outer().key();
  }

  @Override
  default Position keyPosition() {
    return outer().keyPosition();
  }

  @Override
  default long watermark() {
    return outer().watermark();
  }

  @Override
  default long wallClock() {
    return outer().wallClock();
  }

  @Override
  default Pages pages() {
    return outer().pages();
  }

  @Override
  default void countUnmatched() {
    outer().countUnmatched();
  }
}
