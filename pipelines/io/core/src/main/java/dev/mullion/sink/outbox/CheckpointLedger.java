package dev.mullion.sink.outbox;

import static java.util.Objects.requireNonNull;

import dev.mullion.sink.deliver.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;

/** One sink's record of the last checkpoint that was let publish. For one thread. */
final class CheckpointLedger {
  private static final int POLL_MILLIS = 40;

  /** About what one entry takes. */
  private static final long TURN_NANOS = Duration.ofMillis(150).toNanos();

  private static final long MOST_TURNS_AFTER_LOSING = 256;

  private final Outlet.Session session;
  private final Delivery delivery;
  private final Lineage lineage;
  private boolean wroteLastEntry;

  CheckpointLedger(Outlet.Session session, Delivery delivery, Lineage lineage) {
    this.session = session;
    this.delivery = delivery;
    this.lineage = lineage;
  }

  /** Returns the last checkpoint, unless the job's state lacks its rows. */
  Optional<Stamp> check() throws WouldRepeatException {
    Optional<Stamp> last = retrying(delivery, session::ledger);
    if (last.isPresent() && !lineage.canFollow(last.get())) {
      throw new WouldRepeatException(
          ("%s has rows from checkpoint %d of a job named %s, taken at %s, and this run does not go on"
                  + " from that checkpoint, so it would repeat them. If a copy of the job is running,"
                  + " leave it to that one. If not, resume from the newest checkpoint. To write the rows"
                  + " again, start anew with --fresh, or resume once with delivery: at_least_once."
                  + " If that is another job, give this one its own --jobName")
              .formatted(
                  delivery.label(),
                  last.get().checkpoint(),
                  lineage.job(),
                  Instant.ofEpochMilli(last.get().takenAt())));
    }
    return last;
  }

  /**
   * Returns once the ledger has reached {@code stamp}. Every worker wants the same entry, so each
   * leaves it to the others for some {@code turns}, unless it wrote the last.
   */
  void reach(Stamp stamp, int turns) throws WouldRepeatException, InterruptedException {
    long ownTurn = System.nanoTime() + (wroteLastEntry ? 0 : turns * TURN_NANOS);
    wroteLastEntry = false;
    long spread = 2;
    for (Optional<Stamp> last = check(); !hasReached(last, stamp); last = check()) {
      if (System.nanoTime() - ownTurn < 0) {
        Thread.sleep(POLL_MILLIS);
      } else if (advance(last, stamp)) {
        wroteLastEntry = true;
        return;
      } else {
        // Those who try at once may all lose, however many they are.
        spread = Math.min(2 * spread, MOST_TURNS_AFTER_LOSING);
        ownTurn = System.nanoTime() + ThreadLocalRandom.current().nextLong(spread * TURN_NANOS);
      }
    }
  }

  private boolean hasReached(Optional<Stamp> last, Stamp stamp) {
    return last.filter(lineage::contains)
        .filter(at -> at.checkpoint() >= stamp.checkpoint())
        .isPresent();
  }

  private boolean advance(Optional<Stamp> last, Stamp stamp) {
    return retrying(delivery, () -> session.advance(last, stamp));
  }

  void close() {
    session.close();
  }

  static <T> T retrying(Delivery delivery, Callable<T> question) {
    AtomicReference<T> answer = new AtomicReference<>();
    delivery.retry(() -> answer.set(question.call()));
    return requireNonNull(answer.get());
  }
}
