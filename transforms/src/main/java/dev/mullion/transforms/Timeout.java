package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.ValueHolderCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * Reports what did not happen in time: a key's next event, or the end of something it started. A
 * result's event time is the moment it timed out.
 *
 * <p>An event behind the watermark goes to {@link Results#late}. The end of input times out all
 * that is waiting. An event costs O(1); state is two times and a value for each key, or the waiting
 * starts.
 */
public final class Timeout extends Stateful<Timeout> {
  /**
   * A run of a key's events, and when the silence after it had lasted long enough.
   *
   * @param lastValue that of the last event in event order
   */
  public record Silence<V>(Instant firstSeen, Instant lastSeen, Instant timedOutAt, V lastValue) {
    public static <V> Coder<Silence<V>> coder(Coder<V> valueCoder) {
      return new SilenceCoder<>(valueCoder);
    }
  }

  private final long after;
  private final StepOptions options;

  private Timeout(long after, StepOptions options) {
    this.after = after;
    this.options = options;
  }

  public static Timeout after(Duration wait) {
    return new Timeout(Times.positive("after", wait), StepOptions.DEFAULTS);
  }

  /**
   * Reports each silence of a key. With a wait of 10, events at 0, 9 and 19 time out at 19 and 29.
   */
  public <K, V> PerKey<K, V, Silence<V>> perKey() {
    return transform(
        "Timeout.silence",
        null,
        input ->
            new OperationFactory.Made<>(
                new Silences<>(after, input.valueCoder()), Silence.coder(input.valueCoder())));
  }

  /**
   * Reports each start event at t with no end event in {@code [t, t + wait]}. With a wait of 10,
   * starts at 0 and 1 and an end at 11, the first times out at 10.
   */
  public <K, V> PerKey<K, V, V> perKey(
      SerializableFunction<V, Boolean> isStart, SerializableFunction<V, Boolean> isEnd) {
    return transform(
        "Timeout.unended",
        null,
        input ->
            new OperationFactory.Made<>(
                new UnendedStarts<>(after, isStart, isEnd, EventCoder.of(input.valueCoder())),
                input.valueCoder()));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Timeout with(StepOptions changed) {
    return new Timeout(after, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.add(Times.shown("after", after));
  }

  private static final class SilenceCoder<V> extends ValueHolderCoder<Silence<V>, V> {
    private static final long serialVersionUID = 1;

    SilenceCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Silence<V> silence, OutputStream out) throws IOException {
      InstantCoder.of().encode(silence.firstSeen(), out);
      InstantCoder.of().encode(silence.lastSeen(), out);
      InstantCoder.of().encode(silence.timedOutAt(), out);
      valueCoder().encode(silence.lastValue(), out);
    }

    @Override
    public Silence<V> decode(InputStream in) throws IOException {
      Coder<Instant> instants = InstantCoder.of();
      return new Silence<>(
          instants.decode(in), instants.decode(in), instants.decode(in), valueCoder().decode(in));
    }
  }
}
