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
import org.jspecify.annotations.Nullable;

/**
 * Reports once when a condition has held of a key's events for long enough, and once when it stops.
 *
 * <pre>{@code
 * readings.apply("TooHot", Alert.after(standardMinutes(5)).perKey(degrees -> degrees > 90));
 * }</pre>
 *
 * <p><b>Guarantee.</b> A run is a key's consecutive events, in event order, of which the condition
 * holds. Its first event with {@code time >= since + hold} fires, where {@code since} is the time
 * of the run's first event, and the event that ends a run that fired resolves it. With a hold of
 * 10, and the condition true at 0, 9, 12 and 15 and false at 20, the event at 12 fires and the one
 * at 20 resolves, both since 0. A notice comes when the watermark passes its event.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}.
 *
 * <p><b>Cost.</b> O(1) for an event. State is two times for each key that is in a run, and with
 * {@link #resolvingAfter} the last event of each key that is firing.
 */
public final class Alert extends Stateful<Alert> {
  /** What a notice says. Savepoints hold the ordinals. */
  public enum Status {
    FIRING,
    RESOLVED
  }

  /**
   * A change in a key's alert.
   *
   * @param since the time of the first event of which the condition held
   * @param value that of the event which made the change, or for a silence the last before it
   */
  public record Notice<V>(Status status, Instant since, V value) {
    public static <V> Coder<Notice<V>> coder(Coder<V> valueCoder) {
      return new NoticeCoder<>(valueCoder);
    }
  }

  private final long hold;
  private final @Nullable Long resolveAfter;
  private final StepOptions options;

  private Alert(long hold, @Nullable Long resolveAfter, StepOptions options) {
    this.hold = hold;
    this.resolveAfter = resolveAfter;
    this.options = options;
  }

  /** Fires once the condition has held this long; with zero, at its first event. */
  public static Alert after(Duration hold) {
    return new Alert(Times.notNegative("the time to hold", hold), null, StepOptions.DEFAULTS);
  }

  /**
   * Also ends a run after a silence of this length or longer, as the end of input is. If the run
   * had fired, it is resolved at its last event's time plus {@code silence}.
   */
  public Alert resolvingAfter(Duration silence) {
    return new Alert(hold, Times.positive("the silence", silence), options);
  }

  public <K, V> PerKey<K, V, Notice<V>> perKey(SerializableFunction<V, Boolean> condition) {
    return transform(
        "Alert",
        condition,
        input ->
            new OperationFactory.Made<>(
                new Alerting<>(condition, hold, resolveAfter, EventCoder.of(input.valueCoder())),
                Notice.coder(input.valueCoder())));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Alert with(StepOptions changed) {
    return new Alert(hold, resolveAfter, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display
        .add(Times.shown("after", hold))
        .addIfNotNull(Times.shown("resolvingAfter", resolveAfter));
  }

  private static final class NoticeCoder<V> extends ValueHolderCoder<Notice<V>, V> {
    private static final long serialVersionUID = 1;

    NoticeCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Notice<V> notice, OutputStream out) throws IOException {
      out.write(notice.status().ordinal());
      InstantCoder.of().encode(notice.since(), out);
      valueCoder().encode(notice.value(), out);
    }

    @Override
    public Notice<V> decode(InputStream in) throws IOException {
      return new Notice<>(
          Status.values()[in.read()], InstantCoder.of().decode(in), valueCoder().decode(in));
    }
  }
}
