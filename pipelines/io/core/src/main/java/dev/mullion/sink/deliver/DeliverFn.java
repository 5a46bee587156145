package dev.mullion.sink.deliver;

import static java.util.Objects.requireNonNull;

import dev.mullion.row.Rejected;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.jspecify.annotations.Nullable;

/**
 * Lets a bundle end once all its results are delivered, and emits those that cannot be. Savepoints
 * hold this class's name, as part of its transform's.
 */
final class DeliverFn extends DoFn<List<Event<Result>>, Rejected> {
  private final Delivery delivery;
  private final Destination destination;
  private final @Nullable Undeliverable undeliverable;
  private transient @Nullable ResultBatcher sender;

  DeliverFn(Delivery delivery, Destination destination, @Nullable Undeliverable undeliverable) {
    this.delivery = delivery;
    this.destination = destination;
    this.undeliverable = undeliverable;
  }

  @Setup
  public void setUp() {
    sender = new ResultBatcher(delivery, destination, undeliverable);
  }

  @ProcessElement
  public void add(@Element List<Event<Result>> results, OutputReceiver<Rejected> out) {
    requireNonNull(sender).add(results).forEach(out::output);
    if (undeliverable != null && undeliverable.feed().reports()) {
      // These waited for a checkpoint, and no bundle ends after the one with which a job stops.
      sender.flush().forEach(out::output);
    }
  }

  @FinishBundle
  public void flush(FinishBundleContext context) {
    for (Rejected row : requireNonNull(sender).flush()) {
      context.output(row, GlobalWindow.INSTANCE.maxTimestamp(), GlobalWindow.INSTANCE);
    }
  }

  @Teardown
  public void tearDown() {
    if (sender != null) {
      sender.close();
    }
  }
}
