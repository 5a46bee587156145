package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;

/**
 * Drops a key's event if it is less than a span after the last one kept, in event order. With span
 * 10, of events at 0, 0, 9 and 10 it keeps the first and the last.
 *
 * <p>An event comes out when the watermark passes it, and one behind the watermark goes to {@link
 * Results#late}. State is one time for each key, for the length of the span.
 */
public final class Dedupe extends Stateful<Dedupe> {
  private final long within;
  private final StepOptions options;

  private Dedupe(long within, StepOptions options) {
    this.within = within;
    this.options = options;
  }

  public static Dedupe within(Duration span) {
    return new Dedupe(Times.positive("within", span), StepOptions.DEFAULTS);
  }

  public <K, V> PerKey<K, V, V> perKey() {
    return transform(
        "Dedupe",
        null,
        input -> new OperationFactory.Made<>(new Deduplication<>(within), input.valueCoder()));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Dedupe with(StepOptions changed) {
    return new Dedupe(within, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.add(Times.shown("within", within));
  }
}
