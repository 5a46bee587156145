package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;

/**
 * All that is fixed about one stateful step when its pipeline is built.
 *
 * @param timing the input's timing
 * @param restamps whether events take the wall clock's time as they arrive
 * @param unbatched whether the results leave as Beam's own elements, so that the step must hold the
 *     watermark for those that come after their time. An event stream's {@link Timing} tells the
 *     next step to wait.
 * @param label the user's own description of what the state means
 */
@Internal
public record Plan<K, V, O>(
    Operation<K, V, O> operation,
    Coder<K> keyCoder,
    Coder<V> valueCoder,
    Coder<O> outputCoder,
    Timing timing,
    boolean restamps,
    boolean unbatched,
    RunnerKind runner,
    int shards,
    String label)
    implements Serializable {
  /**
   * Between steps on the wall clock, the runner's watermark says how far the first has come. It
   * cannot pass the source's, which may be years behind the wall clock or stand still, so it is
   * held this far back: some 140,000 years, behind any source's and still within Beam's range.
   */
  static final long WALL_CLOCK_SHIFT = 1L << 52;

  public boolean isBatch() {
    return timing.kind() == Timing.Kind.BATCH;
  }

  /** Whether someone waits for each live event's answer, so that no batch should wait for more. */
  boolean answersAtOnce() {
    return !timing.isRepeatable() && operation.takesOnArrival() && !operation.revises();
  }

  /** Whether each shard reads the wall clock, to time its events and to close its windows. */
  boolean stampsOnArrival() {
    return !isBatch() && (restamps || !timing.hasWatermark());
  }

  /** How far the watermark of a step that follows the runner's stays behind it. */
  long inputDelay() {
    return timing.delayMillis() - (timing.clock() == Timing.Clock.WALL ? WALL_CLOCK_SHIFT : 0);
  }

  /**
   * How many shards must hold the watermark before they have an event, because a first event may
   * give a result that the input's watermark has already passed.
   */
  public int shardsToOpen() {
    if (stampsOnArrival()) {
      return shards;
    }
    if (!unbatched || isBatch() || operation.lateness() == 0 || searchesForWatermark()) {
      return 0;
    }
    return sharesHold() ? 1 : shards;
  }

  /** Whether one shard holds the watermark for all, which spares the DirectRunner's slow timers. */
  boolean sharesHold() {
    return unbatched && runner == RunnerKind.DIRECT;
  }

  /** Whether the shards follow a watermark that they cannot read. The search also opens them. */
  public boolean searchesForWatermark() {
    return runner == RunnerKind.PORTABLE && !isBatch() && !stampsOnArrival();
  }

  /** Whether the next step must wait for the end of input, because a last result may. */
  boolean holdsUntilEnd() {
    return isBatch()
        || (operation.outputDelay() == Operation.UNTIL_END && timing.kind() != Timing.Kind.LIVE);
  }

  /** How far behind the step's own watermark a result may be, if the input goes on. */
  long outputDelay() {
    return operation.outputDelay() == Operation.UNTIL_END ? 0 : operation.outputDelay();
  }

  public Timing outputTiming() {
    if (isBatch()) {
      return timing;
    }
    return stampsOnArrival()
        ? new Timing(timing.onWallClock().kind(), Timing.Clock.WALL, outputDelay())
        : new Timing(timing.kind(), timing.clock(), timing.delayMillis() + outputDelay());
  }

  /**
   * This plan for shards whose keys are not their numbers. Run without the launcher that chose
   * those keys, a step would find another shard's state or none, so its settings say that they were
   * chosen.
   */
  public Plan<K, V, O> underChosenKeys() {
    String placed = (label.isEmpty() ? "" : label + ", ") + "run through TunedFlink";
    return new Plan<>(
        operation,
        keyCoder,
        valueCoder,
        outputCoder,
        timing,
        restamps,
        unbatched,
        runner,
        shards,
        placed);
  }

  /** Everything that must be the same for stored state to keep its meaning. */
  String settings() {
    return operation.describe()
        + (restamps ? ", in processing time" : "")
        + ", "
        + shards
        + " shards"
        + (label.isEmpty() ? "" : ", " + label);
  }
}
