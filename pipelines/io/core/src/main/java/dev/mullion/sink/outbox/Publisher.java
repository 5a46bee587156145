package dev.mullion.sink.outbox;

import dev.mullion.sink.deliver.Delivery;
import java.util.ArrayList;
import java.util.List;

/**
 * Publishes one worker's parcels, each after the ledgers have reached its checkpoint. For one
 * thread at a time.
 */
public final class Publisher implements AutoCloseable {
  private final Delivery delivery;
  private final Outlet.Session session;
  private final List<CheckpointLedger> ledgers = new ArrayList<>();

  /** Grows with the logarithm of the worker's number, since only one worker may have any rows. */
  private final int turns;

  /**
   * Connects to nothing yet.
   *
   * @param first the job's first sink that is exactly once. Every sink asks its ledger before its
   *     own, or two copies of the job could each win a sink, and neither go on.
   * @param lineage with all the checkpoints of this run
   */
  public Publisher(OutboxFn sink, OutboxFn first, Lineage lineage, int worker) {
    this.delivery = sink.outlet().delivery();
    this.session = sink.session(lineage.job());
    this.turns = Integer.SIZE - Integer.numberOfLeadingZeros(worker);
    if (!first.sink().equals(sink.sink())) {
      ledgers.add(
          new CheckpointLedger(first.session(lineage.job()), first.outlet().delivery(), lineage));
    }
    ledgers.add(new CheckpointLedger(session, delivery, lineage));
  }

  /** Refuses to go on if rows have been published that the job's state lacks. */
  public void check() throws WouldRepeatException {
    for (CheckpointLedger ledger : ledgers) {
      ledger.check();
    }
  }

  /** Call it only once a checkpoint that has {@code parcel} has completed. */
  public void publish(Parcel parcel) throws WouldRepeatException, InterruptedException {
    for (int i = 0; i < ledgers.size(); i++) {
      boolean own = i == ledgers.size() - 1;
      ledgers.get(i).reach(parcel.stamp(), own ? turns : turns + 2);
    }
    if (CheckpointLedger.retrying(delivery, () -> session.mayHaveForgotten(parcel))) {
      throw new WouldRepeatException(
          delivery.label()
              + " may have forgotten whether it has the last rows of this checkpoint, which is so"
              + " old. Resume once with delivery: at_least_once, which writes those rows again");
    }
    publishAtLeastOnce(parcel);
  }

  /** Skips what is known to be published, and asks no ledger. */
  public void publishAtLeastOnce(Parcel parcel) {
    delivery.retry(() -> session.publish(parcel));
  }

  @Override
  public void close() {
    ledgers.forEach(CheckpointLedger::close);
  }
}
