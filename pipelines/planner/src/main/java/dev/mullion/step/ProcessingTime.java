package dev.mullion.step;

import dev.mullion.flow.MapBatches;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;

/**
 * {@code clock: processing}, where no transform of the library's restamps the events itself. A
 * stateless step cannot hold a watermark, so a stateful step after it reads the clock again.
 */
final class ProcessingTime {

  private ProcessingTime() {}

  /** Restamped events owe nothing to the clock and the delay that they came with. */
  static Timing timingAfter(Timing before) {
    return Timing.of(before.kind()).onWallClock();
  }

  static <T> EventStream<T> restamp(String name, EventStream<T> events) {
    boolean batch = events.timing().kind() == Timing.Kind.BATCH;
    EventStream<T> restamped =
        events.apply(
            name,
            MapBatches.<T, T>eachInto(
                events.valueCoder(),
                event -> {
                  long now = System.currentTimeMillis();
                  return batch
                      ? Event.onTime(event.value(), now, event.position().withNanos(0))
                      : Event.live(event.value(), now, event.position().withNanos(0));
                }));
    return EventStream.of(restamped.batches(), events.valueCoder(), timingAfter(events.timing()));
  }
}
