package dev.mullion.transforms;

import com.google.auto.value.AutoValue;
import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Answers each event with its key's aggregate so far. A result is the event's value and the
 * aggregate, at the event's time.
 *
 * <p><b>Guarantee.</b> Events count in event order, and a key starts afresh after a silence of the
 * TTL or longer. With a TTL of 10, events of 1 at 0, 2 at 9 and 4 at 19 are answered 1, 3 and 4. An
 * answer comes when the watermark passes its event.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}; with {@link
 * #immediately}, one more than the allowed lateness behind it.
 *
 * <p><b>Cost.</b> O(1) for an event, and one accumulator for each key that is not expired.
 */
@AutoValue
public abstract class Running extends Stateful<Running> {
  /** The allowed lateness of all that answers immediately, unless another is given: 1 hour. */
  public static final Duration DEFAULT_LATENESS = Duration.standardHours(1);

  abstract @Nullable Long ttl();

  abstract boolean immediate();

  abstract @Nullable Long lateness();

  @Override
  abstract StepOptions options();

  Running() {}

  public static Running withTtl(Duration ttl) {
    return new AutoValue_Running(Times.positive("ttl", ttl), false, null, StepOptions.DEFAULTS);
  }

  /** Keeps every key's aggregate until the input ends. */
  public static Running withoutTtl() {
    return new AutoValue_Running(null, false, null, StepOptions.DEFAULTS);
  }

  /**
   * Answers each event as it arrives, from the events that have. The step then holds the watermark
   * back by its allowed lateness, so windows after it close that much later.
   */
  public Running immediately() {
    return new AutoValue_Running(ttl(), true, lateness(), options());
  }

  /**
   * With {@link #immediately}: how far behind the watermark an event is taken; 1 hour by default.
   */
  public Running withAllowedLateness(Duration lateness) {
    return new AutoValue_Running(
        ttl(), immediate(), Times.notNegative("allowed lateness", lateness), options());
  }

  public <K, V, O> PerKey<K, V, KV<V, O>> perKey(CombineFn<V, ?, O> fn) {
    return combining(Combining.ofValues(fn));
  }

  /** As {@link #perKey}, over all events whatever their key. */
  public <V, O> Globally<V, KV<V, O>> globally(CombineFn<V, ?, O> fn) {
    return Globally.of(perKey(fn));
  }

  /** Aggregates whole events, as {@link Aggregate#perKeyOverEvents} does. */
  public <K, V, O> PerKey<K, V, KV<V, O>> perKeyOverEvents(CombineFn<Event<V>, ?, O> fn) {
    return combining(Combining.ofEvents(fn));
  }

  private <K, V, O> PerKey<K, V, KV<V, O>> combining(Combining<V, ?, ?, O> fn) {
    Emission emission = Emission.of(immediate(), lateness());
    return transform(
        "Running",
        fn.fn(),
        input ->
            new OperationFactory.Made<>(
                new RunningTotals<>(ttl(), emission.on(input.isBatch()), fn.aggregator(input)),
                KvCoder.of(input.valueCoder(), fn.outputCoder(input))));
  }

  @Override
  Running with(StepOptions changed) {
    return new AutoValue_Running(ttl(), immediate(), lateness(), changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.addIfNotNull(Times.shown("ttl", ttl()));
    showEmission(immediate(), lateness(), display);
  }
}
