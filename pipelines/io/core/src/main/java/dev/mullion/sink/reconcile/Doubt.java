package dev.mullion.sink.reconcile;

import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.Coder;

/**
 * One result that was written after the checkpoint from which the job was restored. It is open
 * until the sink has been told what the restored job makes of that result.
 */
abstract sealed class Doubt permits RowDoubt, PanesDoubt {
  static final Coder<Event<Result>> CODER = EventCoder.of(ResultCoder.of());

  /** The row with the highest revision that may have reached the sink. */
  Event<Result> highest;

  boolean open;

  /** Whether a revision was raised, so that the step's next may be too low as well. */
  boolean raised;

  /** The watermark by which the restored job should have made the row again. */
  long dueAt = Long.MIN_VALUE;

  /** When the job was restored, by the wall clock. */
  long restoredAt;

  Doubt(Event<Result> written) {
    highest = written;
  }

  Doubt(ByteSource in) {
    highest = in.read(CODER);
    open = in.readBoolean();
    raised = in.readBoolean();
    dueAt = in.readFixedLong();
    restoredAt = in.readFixedLong();
  }

  /** Takes a row that may have reached the sink before the crash. They come oldest first. */
  void recall(Event<Result> written) {
    open = true;
    if (Revisions.of(written) >= Revisions.of(highest)) {
      highest = written;
    }
  }

  /** Takes a row that the restored job has made, and gives the sink what it should get for it. */
  abstract void remake(Event<Result> made, Consumer<Event<Result>> out);

  /** Stops waiting for the job, and corrects what it has not made again. */
  abstract void settle(Consumer<Event<Result>> out);

  /** Gives again what an old worker's late write may have covered. */
  abstract void repeat(Consumer<Event<Result>> out);

  /** Checkpoints hold this encoding. */
  void writeTo(ByteSink out) {
    out.write(CODER, highest);
    out.writeBoolean(open);
    out.writeBoolean(raised);
    out.writeFixedLong(dueAt);
    out.writeFixedLong(restoredAt);
  }

  /** Returns {@code row} with a revision that puts it after all that was written. */
  final Event<Result> supersede(Event<Result> row, boolean panes) {
    raised = Revisions.of(row) <= Revisions.of(highest);
    highest = Revisions.above(Revisions.of(highest), row, panes);
    return highest;
  }
}
