package dev.mullion.sink.deliver;

import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.transforms.event.EventStream;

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
}
