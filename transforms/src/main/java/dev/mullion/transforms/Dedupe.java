package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.keyed.Deduplication;
import org.joda.time.Duration;

/**
 * Drops a key's event if it is less than a span after the last one kept, in event order. With span
 * 10, of events at 0, 0, 9 and 10 it keeps the first and the last.
 *
 * <p>An event comes out when the watermark passes it, and one behind the watermark goes to {@link
 * Results#late}. State is one time for each key, for the length of the span.
 */
public final class Dedupe {
  private final long within;

  private Dedupe(long within) {
    this.within = within;
  }

  public static Dedupe within(Duration span) {
    return new Dedupe(Times.positive("within", span));
  }

  public <K, V> PerKey<K, V, V> perKey() {
    return new PerKey<>(
        input -> new OperationFactory.Made<>(new Deduplication<>(within), input.valueCoder()));
  }
}
