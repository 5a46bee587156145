package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.DoFn;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * Turns batches back into Beam elements, each at its event's time or, if the watermark may have
 * passed that, at the batch's own, so that none of Beam's windows drops it.
 */
@Internal
public final class UnbatchFn<T> extends DoFn<List<Event<T>>, T> {
  @ProcessElement
  public void process(ProcessContext context) {
    long watermark = context.timestamp().getMillis();
    for (Event<T> event : context.element()) {
      context.outputWithTimestamp(
          event.value(), Instant.ofEpochMilli(Math.max(event.time(), watermark)));
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }
}
