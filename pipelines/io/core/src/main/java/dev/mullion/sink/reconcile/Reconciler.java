package dev.mullion.sink.reconcile;

import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Stands between one worker's steps and a sink, so that a reader who keeps the newest row of each
 * id ends with the rows of the job as it now is. Rows that no crash touched pass unchanged.
 *
 * <p>The runner records each row durably before the sink gets it, and after a restore {@linkplain
 * #recall recalls} those from after the checkpoint. For a window that had {@code n=2} then:
 *
 * <pre>
 * written before the crash   made after it   the sink gets
 * n=3                        n=3             n=3, as it was
 * n=3, n=4                   n=3, n=4        n=4, as it was
 * n=3, n=4                   n=3             n=3, with a higher revision, when it is due
 * n=3                        nothing         n=2, with a higher revision, when it is due
 * </pre>
 *
 * <p>Without an earlier row, the last case gives a retraction. A correction that comes too soon is
 * itself corrected, so the time at which one is due decides only how much the reader sees of that.
 */
public final class Reconciler {
  /** How long the job has to make its rows again, once its watermark is back where it was. */
  private static final long GRACE_MILLIS = Duration.ofSeconds(5).toMillis();

  /** How far a step on the wall clock may be behind it. */
  private static final long WALL_CLOCK_SLACK_MILLIS = Duration.ofMinutes(1).toMillis();

  private final Reconciliation settings;
  private final Map<Integer, Ledger> ledgers = new HashMap<>();
  private final Deque<Reading> recent = new ArrayDeque<>();
  private long caughtUpTo = Long.MIN_VALUE;

  private record Reading(long watermark, long at) {}

  public Reconciler(Reconciliation settings) {
    this.settings = settings;
  }

  /** Adds a group of keys, all of whose rows come to this worker, with its state by name. */
  public void own(int group, Function<String, StateTable> state, Consumer<Event<Result>> sink) {
    ledgers.put(group, new Ledger(settings, state, sink));
  }

  /**
   * Takes a row that was recorded after the checkpoint, at {@code watermark}. Call it for each,
   * oldest first, before anything is written.
   */
  public void recall(int group, Event<Result> written, long watermark, long now) {
    ledgerOf(group).recall(written, watermark, now);
  }

  public void write(int group, List<Event<Result>> made, long watermark, long now) {
    Ledger ledger = ledgerOf(group);
    long finalBefore = finalBefore(watermark, now);
    made.forEach(result -> ledger.write(result, finalBefore));
  }

  /** Whether {@link #advance} and {@link #repeat} still have work. Only a restore makes it so. */
  public boolean hasDoubts() {
    return ledgers.values().stream().anyMatch(Ledger::hasDoubts);
  }

  /** Gives the corrections that are due. Call it about once a second. */
  public void advance(long watermark, long now) {
    recent.add(new Reading(watermark, now));
    while (recent.element().at() <= now - GRACE_MILLIS) {
      caughtUpTo = recent.remove().watermark();
    }
    advance(new JobProgress(finalBefore(watermark, now), caughtUpTo, now));
  }

  /** Gives every correction, since the input has ended. */
  public void end(long now) {
    advance(new JobProgress(Long.MAX_VALUE, Long.MAX_VALUE, now));
  }

  /** Gives the right rows again, since a worker from before the crash has woken and written. */
  public void repeat() {
    ledgers.values().forEach(Ledger::repeat);
  }

  private void advance(JobProgress progress) {
    ledgers.values().forEach(ledger -> ledger.advance(progress));
  }

  private long finalBefore(long watermark, long now) {
    return settings.onWallClock() ? now - WALL_CLOCK_SLACK_MILLIS : watermark;
  }

  private Ledger ledgerOf(int group) {
    Ledger ledger = ledgers.get(group);
    if (ledger == null) {
      throw new IllegalStateException("the key group " + group + " is another worker's");
    }
    return ledger;
  }
}
