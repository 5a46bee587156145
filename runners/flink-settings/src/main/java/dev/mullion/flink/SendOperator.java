package dev.mullion.flink;

import dev.mullion.transforms.engine.Sender;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.beam.runners.flink.translation.types.CoderTypeSerializer;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Sender} in bundles as Beam's operator would, without the context, metrics scope and
 * window loop that it sets up for every element.
 *
 * <p>An open bundle holds the watermark. It ends at its size or age, in a live step at each
 * watermark that its {@link WatermarkPace} passes, and before every checkpoint, so the operator has
 * no state.
 *
 * <p>Unlike a DoFn, it can send before it has any input, and so opens the shards ahead of its first
 * watermark.
 */
final class SendOperator<T> extends AbstractStreamOperator<WindowedValue<KV<Integer, byte[]>>>
    implements OneInputStreamOperator<WindowedValue<T>, WindowedValue<KV<Integer, byte[]>>> {
  /** Where Beam's operator keeps what a bundle gave during a checkpoint, each with its tag. */
  private static final String BEAMS_BUFFER = "bundle-buffer-tag";

  private static final long END_OF_TIME = BoundedWindow.TIMESTAMP_MAX_VALUE.getMillis();

  private static final long LEAST_NANOS_BETWEEN_FLUSHES = TimeUnit.MILLISECONDS.toNanos(1);

  private final Sender<T, ?, ?> sender;
  private final long maxBundleSize;
  private final long maxBundleMillis;

  private transient WatermarkPace pace;
  private transient long bundleSize;
  private transient long flushedAtNanos;
  private transient boolean timerIsSet;
  private transient @Nullable Watermark held;

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  SendOperator(Sender<T, ?, ?> sender, long maxBundleSize, long maxBundleMillis) {
    this.sender = sender;
    this.maxBundleSize = maxBundleSize;
    this.maxBundleMillis = maxBundleMillis;
  }

  @Override
  public void open() throws Exception {
    flushedAtNanos = System.nanoTime();
    TaskIOMetricGroup task =
        getContainingTask().getEnvironment().getMetricGroup().getIOMetricGroup();
    pace = new WatermarkPace(task::getAccumulatedBackPressuredTimeMs, now());
    sender.setup();
    sender.openShards(this::send);
    if (getOperatorStateBackend().getRegisteredStateNames().contains(BEAMS_BUFFER)) {
      sendWhatBeamBuffered();
    }
  }

  /** A job that ran on Beam's operator may have left blocks in its savepoint. */
  @SuppressWarnings("unchecked") // The savepoint's own coder has already decoded the entries.
  private void sendWhatBeamBuffered() throws Exception {
    var unused = (Coder<KV<Integer, WindowedValue<KV<Integer, byte[]>>>>) (Coder<?>) VoidCoder.of();
    ListState<KV<Integer, WindowedValue<KV<Integer, byte[]>>>> buffer =
        getOperatorStateBackend()
            .getListState(
                new ListStateDescriptor<>(BEAMS_BUFFER, new CoderTypeSerializer<>(unused, true)));
    buffer.get().forEach(tagged -> output.collect(new StreamRecord<>(tagged.getValue())));
    buffer.clear();
  }

  @Override
  public void processElement(StreamRecord<WindowedValue<T>> record) throws Exception {
    if (bundleSize++ == 0) {
      sender.startBundle();
      setTimer();
    }
    WindowedValue<T> element = record.getValue();
    if (sender.take(element.getValue(), element.getTimestamp().getMillis())) {
      sender.write(this::send);
      if (sender.answersAtOnce()) {
        flushNetwork();
      }
    }
    if (bundleSize >= maxBundleSize) {
      finishBundle();
    }
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    held = watermark;
    if (watermark.getTimestamp() >= END_OF_TIME) {
      finishBundle();
    } else if (bundleSize == 0 || sender.isLive()) {
      finishBundleAtPace();
    }
  }

  /** The next operator stops waiting for an idle input, and would find these events late. */
  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    finishBundle();
    super.processWatermarkStatus(status);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    finishBundle();
  }

  @Override
  public void finish() throws Exception {
    finishBundle();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer does.
  private void setTimer() {
    if (!timerIsSet) {
      timerIsSet = true;
      getProcessingTimeService()
          .registerTimer(
              now() + maxBundleMillis,
              time -> {
                timerIsSet = false;
                finishBundleAtPace();
              });
    }
  }

  private void finishBundleAtPace() throws Exception {
    if (held == null || !sender.prefersLongMoves() || pace.passes(now(), isBlocked())) {
      finishBundle();
    } else {
      setTimer();
    }
  }

  private boolean isBlocked() {
    return !Arrays.stream(outputs()).allMatch(ResultPartitionWriter::isAvailable);
  }

  private ResultPartitionWriter[] outputs() {
    return getContainingTask().getEnvironment().getAllWriters();
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }

  private void finishBundle() throws Exception {
    if (bundleSize > 0) {
      bundleSize = 0;
      sender.finishBundle(this::send);
    }
    Watermark watermark = held;
    held = null;
    if (watermark != null) {
      super.processWatermark(watermark);
    }
  }

  /**
   * Spares the blocks Flink's buffer timeout, unless batches come so fast that they had better
   * share a buffer.
   */
  private void flushNetwork() {
    long now = System.nanoTime();
    if (now - flushedAtNanos >= LEAST_NANOS_BETWEEN_FLUSHES) {
      flushedAtNanos = now;
      for (ResultPartitionWriter out : outputs()) {
        out.flushAll();
      }
    }
  }

  private void send(KV<Integer, byte[]> block, Instant timestamp) {
    output.collect(
        new StreamRecord<>(WindowedValues.timestampedValueInGlobalWindow(block, timestamp)));
  }
}
