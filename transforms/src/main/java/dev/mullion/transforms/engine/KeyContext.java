package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.Pages;
import org.apache.beam.sdk.annotations.Internal;

/** What a {@link KeyMachine} can see and do. */
@Internal
public interface KeyContext<K, O> {
  K key();

  /** A position for the key's results that stem from no single event. */
  Position keyPosition();

  long watermark();

  long wallClock();

  Pages pages();

  /** Emits a result that will not be replaced. */
  void emitFinal(O result, long time, Position position);

  /** Emits a provisional result, for an operation that {@linkplain Operation#revises revises}. */
  void emitPane(O result, long time, Position position);

  /** Counts an event that found nothing to join. */
  void countUnmatched();
}
