package dev.mullion.transforms;

import com.google.auto.value.AutoValue;
import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link KeyedFn} for each key, with typed state and timers that can be cancelled on every
 * runner.
 *
 * <p><b>Guarantee.</b> The function sees a key's events and event-time timers in event order, a
 * timer at t after the events at t. With events at 1 and 5, where the first sets a timer for 3, the
 * calls are event 1, timer 3, event 5, in whatever order the events arrived.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}; with {@link
 * #immediately}, one more than the allowed lateness behind it.
 *
 * <p><b>The end of input</b> fires the event-time timers and drops the processing-time ones, so a
 * timer that always sets itself again needs a TTL to stop it.
 *
 * <p><b>Cost.</b> A key's state and timers are one cell, rewritten when they change; keep them
 * small.
 */
@AutoValue
public abstract class KeyedProcess extends Stateful<KeyedProcess> {
  abstract @Nullable Long ttl();

  abstract boolean immediate();

  abstract @Nullable Long lateness();

  @Override
  abstract StepOptions options();

  KeyedProcess() {}

  /** Drops a key's state and timers once it has had no event for {@code ttl} of event time. */
  public static KeyedProcess withTtl(Duration ttl) {
    return new AutoValue_KeyedProcess(
        Times.positive("ttl", ttl), false, null, StepOptions.DEFAULTS);
  }

  /** Keeps a key's state until the function removes it or the input ends. */
  public static KeyedProcess withoutTtl() {
    return new AutoValue_KeyedProcess(null, false, null, StepOptions.DEFAULTS);
  }

  /**
   * Hands over each event as it arrives, and not in event order when the watermark passes it. The
   * step then holds the watermark back by its allowed lateness, so windows after it close that much
   * later.
   */
  public KeyedProcess immediately() {
    return new AutoValue_KeyedProcess(ttl(), true, lateness(), options());
  }

  /**
   * With {@link #immediately}: how far behind the watermark an event is taken; 1 hour by default.
   */
  public KeyedProcess withAllowedLateness(Duration lateness) {
    return new AutoValue_KeyedProcess(
        ttl(), immediate(), Times.notNegative("allowed lateness", lateness), options());
  }

  public <K, V, S, O> PerKey<K, V, O> perKey(
      KeyedFn<K, V, S, O> fn, Coder<S> stateCoder, Coder<O> outputCoder) {
    Emission emission = Emission.of(immediate(), lateness());
    return transform(
        "KeyedProcess",
        fn,
        input ->
            new OperationFactory.Made<>(
                new UserProcess<>(fn, stateCoder, ttl(), emission.on(input.isBatch())),
                outputCoder));
  }

  @Override
  KeyedProcess with(StepOptions changed) {
    return new AutoValue_KeyedProcess(ttl(), immediate(), lateness(), changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.addIfNotNull(Times.shown("ttl", ttl()));
    showEmission(immediate(), lateness(), display);
  }
}
