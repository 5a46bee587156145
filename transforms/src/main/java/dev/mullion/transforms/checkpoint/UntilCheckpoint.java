package dev.mullion.transforms.checkpoint;

import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;

/**
 * Holds a stream's events until a checkpoint that contains them has completed, so that no restart
 * can take them back. Where there are no checkpoints they pass straight on, and so they do when the
 * input ends. After a restart they may come again, unchanged.
 *
 * <p>A job that stops with a savepoint ends no bundle after that savepoint. So a function that
 * writes these events must be done with each batch before it returns. The batches are large.
 *
 * <p>Beam's {@code RequiresStableInput} does not serve. On Flink it keeps two buffers in turn, so
 * after a failed checkpoint or a savepoint it lets go of elements that no checkpoint has, and it
 * keeps them all on the heap.
 */
@Internal
public final class UntilCheckpoint<T> extends PTransform<EventStream<T>, EventStream<T>> {
  private UntilCheckpoint() {}

  /** Savepoints hold the name under which it is applied. */
  public static <T> UntilCheckpoint<T> hold() {
    return new UntilCheckpoint<>();
  }

  @Override
  public EventStream<T> expand(EventStream<T> input) {
    HoldFn<T> hold = new HoldFn<>(EventCoder.batchesOf(input.valueCoder()));
    return EventStream.of(
        input.batches().apply("Hold", ParDo.of(hold)), input.valueCoder(), input.timing());
  }
}
