package dev.mullion.flink;

import dev.mullion.transforms.checkpoint.HoldFn;
import dev.mullion.transforms.checkpoint.UntilCheckpoint;
import dev.mullion.transforms.event.Event;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.IOUtils;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StatePartitionStreamProvider;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Does the work of an {@link UntilCheckpoint}. The events are in raw state, which is streamed and
 * so need not fit the heap. A worker's events are one partition of it, and so keep their order
 * through a rescale.
 */
final class HoldOperator<T> extends AbstractStreamOperator<WindowedValue<List<Event<T>>>>
    implements OneInputStreamOperator<
        WindowedValue<List<Event<T>>>, WindowedValue<List<Event<T>>>> {
  private static final long END_OF_TIME = BoundedWindow.TIMESTAMP_MAX_VALUE.getMillis();
  private static final int FULL_BATCH_EVENTS = 10_000;
  private static final int FULL_BATCH_BYTES = 4 << 20;

  private final Coder<List<Event<T>>> coder;

  private transient File folder;
  private transient SpooledBlocks arriving;

  /** By the first checkpoint that has them. Restored ones have numbers below zero. */
  private transient NavigableMap<Long, SpooledBlocks> waiting;

  private transient List<Event<T>> batch;
  private transient long batchBytes;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
  private HoldOperator(HoldFn<T> hold) {
    this.coder = hold.coder();
  }

  /** Takes the place of each {@link HoldFn}, if the job makes checkpoints. */
  static void applyTo(StreamGraph graph) throws IllegalAccessException {
    if (graph.getCheckpointConfig().isCheckpointingEnabled()) {
      Map<StreamNode, ?> holds = BeamOperators.running(HoldFn.class, graph);
      for (Map.Entry<StreamNode, ?> hold : holds.entrySet()) {
        BeamOperators.replace(hold.getKey(), new HoldOperator<>((HoldFn<?>) hold.getValue()));
      }
    }
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    folder = SpooledBlocks.folderOf(getContainingTask());
    arriving = new SpooledBlocks(folder);
    waiting = new TreeMap<>();
    batch = new ArrayList<>();
    for (StatePartitionStreamProvider partition : context.getRawOperatorStateInputs()) {
      DataInputStream state = new DataInputStream(partition.getStream());
      for (int left = state.readInt(); left > 0; left--) {
        waiting.put(Long.MIN_VALUE + waiting.size(), SpooledBlocks.readFrom(state, folder));
      }
    }
  }

  /** What was restored is in a completed checkpoint. */
  @Override
  public void open() throws Exception {
    releaseUpTo(Long.MAX_VALUE);
  }

  @Override
  public void processElement(StreamRecord<WindowedValue<List<Event<T>>>> record)
      throws IOException {
    arriving.add(CoderUtils.encodeToByteArray(coder, record.getValue().getValue()));
  }

  /** The last watermark ends the next operator's window, so it waits for {@link #finish}. */
  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    if (watermark.getTimestamp() < END_OF_TIME) {
      super.processWatermark(watermark);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    seal(context.getCheckpointId());
    if (!waiting.isEmpty()) {
      context.getRawOperatorStateOutput().startNewPartition();
      DataOutputStream state = new DataOutputStream(context.getRawOperatorStateOutput());
      state.writeInt(waiting.size());
      for (SpooledBlocks blocks : waiting.values()) {
        blocks.writeTo(state);
      }
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    releaseUpTo(checkpointId);
  }

  /** Flink lets nothing be emitted after this, and the last checkpoint comes later. */
  @Override
  public void finish() throws Exception {
    seal(Long.MAX_VALUE);
    releaseUpTo(Long.MAX_VALUE);
    super.processWatermark(Watermark.MAX_WATERMARK);
  }

  @Override
  public void close() throws Exception {
    if (waiting != null) {
      IOUtils.closeQuietly(arriving);
      IOUtils.closeQuietly(waiting.values().toArray(Closeable[]::new));
    }
    super.close();
  }

  private void seal(long checkpointId) throws IOException {
    if (!arriving.isEmpty()) {
      arriving.seal();
      waiting.put(checkpointId, arriving);
      arriving = new SpooledBlocks(folder);
    }
  }

  private void releaseUpTo(long checkpointId) throws IOException {
    while (!waiting.isEmpty() && waiting.firstKey() <= checkpointId) {
      try (SpooledBlocks blocks = waiting.pollFirstEntry().getValue()) {
        blocks.forEach(this::release);
      }
    }
    emitBatch();
  }

  private void release(byte[] block) throws IOException {
    batch.addAll(CoderUtils.decodeFromByteArray(coder, block));
    batchBytes += block.length;
    if (batch.size() >= FULL_BATCH_EVENTS || batchBytes >= FULL_BATCH_BYTES) {
      emitBatch();
    }
  }

  private void emitBatch() {
    if (!batch.isEmpty()) {
      output.collect(new StreamRecord<>(WindowedValues.valueInGlobalWindow(batch)));
      batch = new ArrayList<>();
      batchBytes = 0;
    }
  }
}
