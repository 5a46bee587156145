package dev.mullion.transforms.engine;

import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** What the engine needs to know to run one kind of stateful step. */
@Internal
public interface Operation<K, V, O> extends Serializable {
  /** The output delay of an operation whose last result may wait for the end of input. */
  long UNTIL_END = Long.MAX_VALUE;

  /** What becomes of an event. */
  enum Verdict {
    TAKEN,
    PARTLY_LATE,
    LATE
  }

  KeyMachine<V> newMachine(KeyContext<K, O> context);

  /** The settings that give meaning to the stored state. Restored state must match them. */
  String describe();

  /** How far behind the watermark events are still taken, in milliseconds. */
  default long lateness() {
    return 0;
  }

  default Verdict judge(long time, long watermark) {
    return time >= watermark - lateness() ? Verdict.TAKEN : Verdict.LATE;
  }

  /**
   * Whether machines see an event as it arrives. If not, they see it when the watermark passes it,
   * or as it arrives if the watermark already has.
   */
  default boolean takesOnArrival() {
    return false;
  }

  /** Whether events that share a time must come in order of position. */
  default boolean needsOrder() {
    return true;
  }

  /** Whether a result may be replaced, so that panes and final results differ. */
  default boolean revises() {
    return false;
  }

  /** How far behind the watermark a final result's time may be, or {@link #UNTIL_END}. */
  default long outputDelay() {
    return lateness();
  }

  /**
   * Whether a few long moves of the watermark are much less work than many short ones, as when a
   * key may start and finish within one. Otherwise they only keep more on the heap.
   */
  default boolean prefersLongMoves() {
    return false;
  }

  /** How to combine events before the shuffle, if they may be. */
  default @Nullable Slicing<V, ?> slicing() {
    return null;
  }
}
