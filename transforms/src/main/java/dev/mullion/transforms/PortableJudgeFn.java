package dev.mullion.transforms;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.runner.ProvenWatermark;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * Judges by a {@link ProvenWatermark} and holds the output there, so that Beam drops nothing that
 * was let through. An element with no event is a hint.
 */
@SuppressWarnings("UnusedVariable") // Beam reads the specs by reflection.
final class PortableJudgeFn<K, V, W extends BoundedWindow>
    extends JudgeFn<KV<Integer, KV<K, V>>, K, V, W> {
  private static final String PROVEN = "proven";
  private static final String WATERMARK = "watermark";

  @StateId(PROVEN)
  private final StateSpec<ValueState<byte[]>> provenSpec = StateSpecs.value(ByteArrayCoder.of());

  @TimerId(WATERMARK)
  private final TimerSpec watermarkSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  PortableJudgeFn(WindowFn<KV<K, V>, W> windowFn, long lateness) {
    super(windowFn, lateness);
  }

  @ProcessElement
  public void process(
      ProcessContext context,
      @StateId(PROVEN) ValueState<byte[]> saved,
      @TimerId(WATERMARK) Timer timer)
      throws Exception {
    ProvenWatermark proven = read(saved);
    KV<K, V> event = context.element().getValue();
    if (event == null) {
      proven.hinted(context.timestamp().getMillis());
      awaitNextProof(proven, saved, timer);
    } else {
      judge(context, event, proven.watermark());
    }
  }

  @OnTimer(WATERMARK)
  public void onTimer(
      OnTimerContext context,
      @StateId(PROVEN) ValueState<byte[]> saved,
      @TimerId(WATERMARK) Timer timer) {
    ProvenWatermark proven = read(saved);
    proven.fired(context.fireTimestamp().getMillis());
    if (proven.watermark() > Event.MAX_TIME) {
      saved.clear();
    } else {
      awaitNextProof(proven, saved, timer);
    }
  }

  private static ProvenWatermark read(ValueState<byte[]> saved) {
    ProvenWatermark proven = new ProvenWatermark();
    byte[] bytes = saved.read();
    if (bytes != null) {
      proven.read(new ByteSource(bytes));
    }
    return proven;
  }

  private static void awaitNextProof(
      ProvenWatermark proven, ValueState<byte[]> saved, Timer timer) {
    timer
        .withOutputTimestamp(Instant.ofEpochMilli(proven.watermark()))
        .set(Instant.ofEpochMilli(proven.nextTimer(Event.MAX_TIME)));
    ByteSink bytes = new ByteSink();
    proven.write(bytes);
    saved.write(bytes.take());
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to hold at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }
}
