package dev.mullion.sink.deliver;

import dev.mullion.row.Rejected;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers results into batches, and sends each in order. A batch that is refused for what it holds
 * goes in smaller parts, until the rows at fault stand alone. A part that was taken is not sent
 * again, and each part is retried with the whole patience.
 */
final class ResultBatcher implements AutoCloseable {
  /** More than a search for one bad row takes, so that parts do not grow during it. */
  private static final int PARTS_BEFORE_GROWING = 16;

  private final Delivery delivery;
  private final RetryingWriter writer;
  private final @Nullable Undeliverable undeliverable;
  private final RefusalJudge judge;
  private List<Event<Result>> batch = new ArrayList<>();

  /** Kept between batches, since a limit on size stays and each refusal may cost a request. */
  private int partSize;

  private int partsUntilGrowing;

  /** Without {@code undeliverable}, a refused row fails the job. */
  ResultBatcher(Delivery delivery, Destination destination, @Nullable Undeliverable undeliverable) {
    this.delivery = delivery;
    this.writer = new RetryingWriter(delivery, destination);
    this.undeliverable = undeliverable;
    this.judge = new RefusalJudge(delivery, writer);
    this.partSize = delivery.batchSize();
  }

  /** Sends each batch that {@code results} fill, and returns the rows that were rejected. */
  List<Rejected> add(List<Event<Result>> results) {
    List<Rejected> rejected = new ArrayList<>();
    for (Event<Result> result : results) {
      batch.add(result);
      if (batch.size() == delivery.batchSize()) {
        rejected.addAll(flush());
      }
    }
    writer.preview(batch.subList(0, Math.min(batch.size(), partSize)));
    return rejected;
  }

  /** Sends what has been added, and returns the rows that were rejected. */
  List<Rejected> flush() {
    List<Event<Result>> refused = new ArrayList<>();
    List<Rejected> rejected = new ArrayList<>();
    for (int done = 0; done < batch.size(); ) {
      List<Event<Result>> part = batch.subList(done, Math.min(batch.size(), done + partSize));
      Map<Integer, Refusal> refusals = send(part);
      if (refusals == null) {
        partSize = (part.size() + 1) / 2;
        partsUntilGrowing = PARTS_BEFORE_GROWING;
        continue;
      }
      for (int i = 0; i < part.size(); i++) {
        Event<Result> result = part.get(i);
        Refusal refusal = refusals.isEmpty() ? null : refusals.get(i);
        if (refusal == null) {
          judge.taken(result);
        } else if (undeliverable == null) {
          throw delivery.failure("", refusal.problem());
        } else if (!sendCut(undeliverable.cutsOf(result))) {
          judge.refused(undeliverable.keyOf(result), refusal);
          refused.add(result);
          rejected.add(undeliverable.reject(result, delivery, refusal));
        }
      }
      done += part.size();
      if (!refusals.isEmpty()) {
        // It was the row, and not the number of rows.
        partsUntilGrowing = 0;
      } else if (part.size() == partSize && --partsUntilGrowing <= 0) {
        partsUntilGrowing = 0;
        partSize = (int) Math.min(delivery.batchSize(), 2L * partSize);
      }
    }
    judge.endBatch();
    refused.forEach(this::withdraw);
    batch = new ArrayList<>();
    return rejected;
  }

  @Override
  public void close() {
    writer.close();
  }

  /** Returns the refused rows by their places, or null if it is not known which they are. */
  private @Nullable Map<Integer, Refusal> send(List<Event<Result>> part) {
    try {
      writer.run(connection -> connection.send(part));
      return Map.of();
    } catch (RefusedRowsException e) {
      Map<Integer, Refusal> refusals = e.among(part.size());
      return refusals.isEmpty() ? null : refusals;
    }
  }

  /** Returns whether one of the {@code cuts} was taken. */
  private boolean sendCut(Iterable<Event<Result>> cuts) {
    for (Event<Result> cut : cuts) {
      if (Map.of().equals(send(List.of(cut)))) {
        judge.taken(cut);
        return true;
      }
    }
    return false;
  }

  private void withdraw(Event<Result> result) {
    try {
      writer.run(connection -> connection.withdraw(result));
    } catch (RefusedRowsException e) {
      // The earlier pane has to stay, and the rejected row tells of the newer one.
    }
  }
}
