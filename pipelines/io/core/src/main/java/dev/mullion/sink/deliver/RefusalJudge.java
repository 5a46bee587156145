package dev.mullion.sink.deliver;

import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fails the job if refusals are the destination's fault, so that it does not reject every row.
 *
 * <p>A wrong column or a wrong URL is answered just as a bad value is. What tells them apart is
 * whether the destination takes anything else: another row of the batch, or again a row that it
 * took before.
 */
final class RefusalJudge {
  /** So many refusals in a row are no longer put down to the rows without evidence. */
  private static final int MANY = 10;

  /** One event with a bad key is in many windows. */
  private static final int MANY_OF_ONE_KEY = 1_000;

  private final Delivery delivery;
  private final RetryingWriter writer;
  private @Nullable Event<Result> lastTaken;
  private boolean takenInBatch;
  private @Nullable Refusal lastInBatch;

  // The refusals since the destination last showed that it works.
  private int refusals;
  private @Nullable Object firstKey;
  private boolean severalKeys;

  RefusalJudge(Delivery delivery, RetryingWriter writer) {
    this.delivery = delivery;
    this.writer = writer;
  }

  void taken(Event<Result> result) {
    // A table that can hold no row can still delete one.
    if (result.value().change() == Result.Change.PUT) {
      lastTaken = result;
      takenInBatch = true;
    }
  }

  void refused(Object key, Refusal refusal) {
    if (refusal.certain()) {
      return;
    }
    lastInBatch = refusal;
    if (refusals++ == 0) {
      firstKey = key;
    }
    severalKeys |= !key.equals(firstKey);
    if (refusals == MANY && !takenInBatch) {
      // Now, so that the rest of a batch is not sent row by row in vain.
      rehearse(refusal);
    }
  }

  /** Call it before the batch's refused rows are passed on. */
  void endBatch() {
    Refusal refusal = lastInBatch;
    lastInBatch = null;
    if (takenInBatch) {
      takenInBatch = false;
      acquit();
    } else if (refusal != null && lastTaken == null) {
      if (refusals >= (severalKeys ? MANY : MANY_OF_ONE_KEY)) {
        throw delivery.failure(
            ", which has refused " + refusals + " rows and taken none", refusal.problem());
      }
      rehearse(refusal);
    }
  }

  private void rehearse(Refusal refusal) {
    List<Event<Result>> known = lastTaken == null ? List.of() : List.of(lastTaken);
    try {
      writer.run(connection -> connection.rehearse(known));
    } catch (RefusedRowsException e) {
      throw delivery.failure(
          known.isEmpty()
              ? ", which refuses even an empty batch"
              : ", which now refuses even a row that it took before",
          refusal.problem());
    }
    if (!known.isEmpty()) {
      acquit();
    }
  }

  private void acquit() {
    refusals = 0;
    severalKeys = false;
  }
}
