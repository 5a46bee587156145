package dev.mullion.sink.deliver;

import dev.mullion.row.Rejected;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.transforms.event.EventStream;
import org.apache.beam.sdk.values.PCollection;

/**
 * A sink that is a {@link Delivery} to a {@link Destination}. In a job, the rows that it can never
 * take go to {@code rejected}.
 */
public interface DeliveringSink extends Sink {
  Delivery delivery();

  Destination destination(Feed feed);

  @Override
  default Reads reads() {
    return Reads.EVERY_PANE;
  }

  @Override
  default String describe() {
    return delivery().label();
  }

  @Override
  default void prepare(Feed feed) {
    delivery().probe(destination(feed));
  }

  @Override
  default void write(EventStream<Result> results, String name, Feed feed) {
    delivery().write(results, name, destination(feed));
  }

  /** Writes the results as a job does, and returns those that the sink can never take. */
  default PCollection<Rejected> writeOrReject(
      EventStream<Result> results, Undeliverable undeliverable) {
    return delivery().writeOrReject(results, destination(undeliverable.feed()), undeliverable);
  }
}
