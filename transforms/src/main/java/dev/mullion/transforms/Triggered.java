package dev.mullion.transforms;

import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Trigger;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;

/**
 * Aggregates each key's values in any Beam {@link WindowFn} under any Beam {@link Trigger}, and
 * reports the events that Beam would drop. For the windows that {@link Aggregate} has, use that: it
 * is many times faster.
 *
 * <pre>{@code
 * payments.apply("Spend",
 *     Triggered.into(CalendarWindows.years(1))
 *         .triggering(pastEndOfWindow().withEarlyFirings(elementCountAtLeast(100)))
 *         .withAllowedLateness(standardDays(1))
 *         .perKey(Sum.ofLongs()));
 * }</pre>
 *
 * <p><b>Guarantee.</b> Each event is in a pane of every window that took it, and is in {@link
 * Panes#late} if any window did not. To keep that, a trigger that could finish is repeated, and
 * what a trigger has not yet emitted comes out when its window expires.
 *
 * <p><b>Late events.</b> With watermark W and allowed lateness L, a window takes an event while
 * {@code W < end + L}. In windows of 10 every 5 with W = 10 and L = 0, an event at 7 is partly
 * late, since [5, 15) takes it and [0, 10) does not, and one at 4 is late. Merging windows also
 * need {@code t >= W - L}, so that no event belongs in a session that has expired. Nothing in a
 * bounded input is late.
 *
 * <p><b>Cost.</b> Two shuffles for each event, and one state access for each of its windows.
 *
 * @param <T> the elements that the window function can assign
 * @param <W> its windows
 */
public final class Triggered<T, W extends BoundedWindow> {
  /**
   * What a {@link Triggered} transform emits.
   *
   * @param output the panes, in their windows and with their {@code PaneInfo}, as {@code
   *     Combine.perKey} gives them
   * @param late in the global window, each at the watermark that judged it
   */
  public record Panes<K, V, O>(PCollection<KV<K, O>> output, PCollection<KV<K, Late<V>>> late)
      implements POutput {
    @Override
    public Pipeline getPipeline() {
      return output.getPipeline();
    }

    @Override
    public Map<TupleTag<?>, PValue> expand() {
      return Map.of(new TupleTag<>("output"), output, new TupleTag<>("late"), late);
    }

    @Override
    public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
  }

  private final WindowFn<T, W> windowFn;
  private final Trigger trigger;
  private final long lateness;
  private final boolean discarding;

  private Triggered(WindowFn<T, W> windowFn, Trigger trigger, long lateness, boolean discarding) {
    this.windowFn = windowFn;
    this.trigger = trigger;
    this.lateness = lateness;
    this.discarding = discarding;
  }

  /**
   * Windows that fire when the watermark passes their end, with accumulating panes and no allowed
   * lateness. A {@code windowFn} that reads its elements is given each {@code KV<K, V>}.
   */
  public static <T, W extends BoundedWindow> Triggered<T, W> into(WindowFn<T, W> windowFn) {
    return new Triggered<>(windowFn, DefaultTrigger.of(), 0, false);
  }

  public Triggered<T, W> triggering(Trigger when) {
    // Beam silently drops whatever reaches a window after its trigger has finished.
    Trigger endless = when.mayFinish() ? Repeatedly.forever(when) : when;
    return new Triggered<>(windowFn, endless, lateness, discarding);
  }

  /** Keeps a window open this long after its end. */
  public Triggered<T, W> withAllowedLateness(Duration allowed) {
    return new Triggered<>(
        windowFn, trigger, Times.notNegative("allowed lateness", allowed), discarding);
  }

  /** Puts in each pane only the events that no earlier pane had. */
  public Triggered<T, W> discardingPanes() {
    return new Triggered<>(windowFn, trigger, lateness, true);
  }

  /**
   * Aggregates each window's values. It reports the Beam counters {@code used} and {@code late}.
   */
  public <K, V, O> PTransform<PCollection<KV<K, V>>, Panes<K, V, O>> perKey(CombineFn<V, ?, O> fn) {
    @SuppressWarnings("unchecked") // Java cannot say that KV<K, V> extends T.
    WindowFn<KV<K, V>, W> assigner = (WindowFn<KV<K, V>, W>) windowFn;
    return new PTransform<>("Triggered") {
      @Override
      public void populateDisplayData(DisplayData.Builder display) {
        display
            .add(DisplayData.item("windowFn", windowFn.getClass()))
            .include("windowFn", windowFn)
            .add(DisplayData.item("trigger", trigger.toString()))
            .add(Times.shown("allowedLateness", lateness))
            .addIfNotDefault(DisplayData.item("discardingPanes", discarding), false);
        Stateful.showFunction(fn, display);
      }

      @Override
      public Panes<K, V, O> expand(PCollection<KV<K, V>> input) {
        IntoOpenWindows<K, V, W> open =
            new IntoOpenWindows<>(assigner, lateness, PerKey.kvCoderOf(input));
        Panes<K, V, V> taken = PerKey.inGlobalWindow("GlobalWindow", input).apply("Window", open);
        Window<KV<K, V>> firing =
            Window.<KV<K, V>>configure()
                .triggering(trigger)
                .withAllowedLateness(Duration.millis(lateness));
        PCollection<KV<K, V>> triggered =
            taken
                .output()
                .apply(
                    "Trigger",
                    discarding ? firing.discardingFiredPanes() : firing.accumulatingFiredPanes());
        CombineFn<Event<V>, ?, O> ordered = Combining.orderedFormOf(fn);
        PCollection<KV<K, O>> output =
            ordered == null
                ? triggered.apply("Combine", new CombinePanes<>(fn))
                : AsEventsFn.applyTo(triggered).apply("Combine", new CombinePanes<>(ordered));
        return new Panes<>(output, taken.late());
      }
    };
  }
}
