package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;

/** Pairs each event with those of its windows that are open, and reports it if that is not all. */
abstract class JudgeFn<InputT, K, V, W extends BoundedWindow>
    extends DoFn<InputT, KV<List<W>, KV<K, V>>> {
  private final Counter used = Metrics.counter("mullion", "used");
  private final Counter late = Metrics.counter("mullion", "late");
  private final TupleTag<KV<K, Late<V>>> lateTag = new TupleTag<>("late");
  private final WindowFn<KV<K, V>, W> windowFn;
  private final long lateness;

  JudgeFn(WindowFn<KV<K, V>, W> windowFn, long lateness) {
    this.windowFn = windowFn;
    this.lateness = lateness;
  }

  TupleTag<KV<List<W>, KV<K, V>>> takenTag() {
    return new TupleTag<>("taken");
  }

  TupleTag<KV<K, Late<V>>> lateTag() {
    return lateTag;
  }

  /** Returns the watermark beyond which all the windows that took the event have expired. */
  final long judge(ProcessContext context, KV<K, V> event, long watermark) throws Exception {
    Instant time = context.timestamp();
    Collection<W> windows = windowsOf(event, time);
    long oldestOpen = watermark - lateness;
    List<W> open = new ArrayList<>(windows.size());
    long expiry = Long.MIN_VALUE;
    if (windowFn.isNonMerging() || time.getMillis() >= oldestOpen) {
      for (W window : windows) {
        if (window.maxTimestamp().getMillis() >= oldestOpen) {
          open.add(window);
          expiry = Math.max(expiry, window.maxTimestamp().getMillis() + lateness);
        }
      }
    }

    if (!open.isEmpty()) {
      context.output(KV.of(open, event));
    }
    if (open.size() == windows.size()) {
      used.inc();
      return expiry;
    }
    late.inc();
    Late.Reason reason = open.isEmpty() ? Late.Reason.LATE : Late.Reason.PARTLY_LATE;
    context.outputWithTimestamp(
        lateTag,
        KV.of(
            event.getKey(),
            new Late<>(event.getValue(), time, Instant.ofEpochMilli(watermark), reason)),
        Instant.ofEpochMilli(Math.max(time.getMillis(), Math.min(watermark, Event.MAX_TIME))));
    return expiry;
  }

  private Collection<W> windowsOf(KV<K, V> event, Instant time) throws Exception {
    return windowFn.assignWindows(
        windowFn.new AssignContext() {
          @Override
          public KV<K, V> element() {
            return event;
          }

          @Override
          public Instant timestamp() {
            return time;
          }

          @Override
          public BoundedWindow window() {
            return GlobalWindow.INSTANCE;
          }
        });
  }

  /** Needs no watermark, and so no shuffle: nothing in a batch is late. */
  static final class OfBatch<K, V, W extends BoundedWindow> extends JudgeFn<KV<K, V>, K, V, W> {
    OfBatch(WindowFn<KV<K, V>, W> windowFn) {
      super(windowFn, 0);
    }

    @ProcessElement
    public void process(ProcessContext context) throws Exception {
      judge(context, context.element(), Event.MIN_TIME);
    }
  }

  /** Keyed by shard, so that what it saves does not grow with the keys. */
  @SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
  static final class OfStream<K, V, W extends BoundedWindow>
      extends JudgeFn<KV<Integer, KV<K, V>>, K, V, W> {
    private static final String PROGRESS = "progress";
    private static final String WATERMARK = "watermark";

    @StateId(PROGRESS)
    private final StateSpec<ValueState<KV<Long, Long>>> progressSpec =
        StateSpecs.value(KvCoder.of(VarLongCoder.of(), VarLongCoder.of()));

    @TimerId(WATERMARK)
    private final TimerSpec watermarkSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

    OfStream(WindowFn<KV<K, V>, W> windowFn, long lateness) {
      super(windowFn, lateness);
    }

    @ProcessElement
    public void process(
        ProcessContext context,
        @StateId(PROGRESS) ValueState<KV<Long, Long>> saved,
        @TimerId(WATERMARK) Timer timer)
        throws Exception {
      Progress before = Progress.of(saved.read());
      Progress now = before.seeing(timer.getCurrentRelativeTime().getMillis());
      now = now.admitting(judge(context, context.element().getValue(), now.watermark()));
      if (!now.equals(before)) {
        saved.write(now.saved());
      }
      if (now.mustFollow() && !before.mustFollow()) {
        awaitNextMove(now, timer);
      }
    }

    @OnTimer(WATERMARK)
    public void onTimer(
        OnTimerContext context,
        @StateId(PROGRESS) ValueState<KV<Long, Long>> saved,
        @TimerId(WATERMARK) Timer timer) {
      Progress now =
          Progress.of(saved.read())
              .seeing(timer.getCurrentRelativeTime().getMillis())
              .seeing(context.fireTimestamp().getMillis() + 1);
      saved.write(now.saved());
      if (now.mustFollow()) {
        awaitNextMove(now, timer);
      }
    }

    private static void awaitNextMove(Progress now, Timer timer) {
      timer.withNoOutputTimestamp().set(Instant.ofEpochMilli(now.watermark()));
    }
  }
}
