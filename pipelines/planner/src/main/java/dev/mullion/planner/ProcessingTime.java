package dev.mullion.planner;

import dev.mullion.flow.MapBatches;
import dev.mullion.plan.Step;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;

/**
 * {@code clock: processing}, where no transform of the library's restamps the events itself. A
 * stateless step cannot hold a watermark, so a stateful step after it reads the clock again.
 */
final class ProcessingTime {

  private ProcessingTime() {}

  /** A step that restamps several inputs has no use for the clocks that they came on. */
  static <T> EventStream<T> onOwnClock(Step step, EventStream<T> input) {
    return step.inProcessingTime()
        ? EventStream.of(input.batches(), input.valueCoder(), Timing.of(input.timing().kind()))
        : input;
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
    return EventStream.of(
        restamped.batches(), events.valueCoder(), Timing.of(events.timing().kind()).onWallClock());
  }
}
