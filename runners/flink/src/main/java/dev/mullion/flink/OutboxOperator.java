package dev.mullion.flink;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.job.RunException;
import dev.mullion.sink.outbox.Lineage;
import dev.mullion.sink.outbox.OutboxFn;
import dev.mullion.sink.outbox.Parcel;
import dev.mullion.sink.outbox.Publisher;
import dev.mullion.sink.outbox.Stamp;
import dev.mullion.sink.outbox.WouldRepeatException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StatePartitionStreamProvider;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Keeps a sink's staged blocks in checkpoints, and publishes them as those complete.
 *
 * <p>Publishing has its own thread, so the job works on meanwhile. The next checkpoint waits for
 * it, which is how a slow destination slows the sources. Restored parcels are published before the
 * operator opens. No checkpoint completes until all workers have opened, so a key's rows keep their
 * order even if a rescale has given the key to another worker.
 */
final class OutboxOperator extends AbstractStreamOperator<WindowedValue<Void>>
    implements OneInputStreamOperator<WindowedValue<Object>, WindowedValue<Void>> {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Broadcast, since Flink cannot checkpoint union state once some workers have finished. */
  private static final String LINEAGE = "lineage";

  /** A transaction that is left open holds up consumers until it times out, or the job resumes. */
  private static final int GRACE_SECONDS = 5;

  private record Waiting(Parcel parcel, SpooledBlocks blocks) {
    static Waiting of(String lane, String place, Stamp stamp, SpooledBlocks blocks) {
      return new Waiting(
          new Parcel(lane, place, stamp, action -> blocks.forEach(action::accept)), blocks);
    }
  }

  private final OutboxFn sink;
  private final OutboxFn first;
  private final String run;
  private Lineage lineage;

  private transient File folder;
  private transient String lane;
  private transient BroadcastState<String, String> savedLineage;
  private transient SpooledBlocks arriving;
  private transient Deque<Waiting> waiting;
  private transient Publisher publisher;
  private transient ExecutorService thread;
  private transient CompletableFuture<Void> publishing;

  /**
   * {@code lineage} serves unless the restored state has one. See {@link Publisher} for the rest.
   */
  @SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
  OutboxOperator(OutboxFn sink, OutboxFn first, String run, Lineage lineage) {
    this.sink = sink;
    this.first = first;
    this.run = run;
    this.lineage = lineage;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    restoreLineage(context.getOperatorStateStore());
    int worker = getContainingTask().getEnvironment().getTaskInfo().getIndexOfThisSubtask();
    lane = sink.lane(run, worker);
    folder = SpooledBlocks.folderOf(getContainingTask());
    arriving = new SpooledBlocks(folder);
    waiting = new ArrayDeque<>();
    publisher = new Publisher(sink, first, lineage.through(run, Long.MAX_VALUE), worker);
    publishing = CompletableFuture.completedFuture(null);
    thread =
        Executors.newSingleThreadExecutor(
            new BasicThreadFactory.Builder().namingPattern("mullion-publish").daemon(true).build());
    for (StatePartitionStreamProvider partition : context.getRawOperatorStateInputs()) {
      DataInputStream state = new DataInputStream(partition.getStream());
      for (int left = state.readInt(); left > 0; left--) {
        waiting.add(
            Waiting.of(
                state.readUTF(),
                state.readUTF(),
                Stamp.decode(state.readUTF()),
                SpooledBlocks.readFrom(state, folder)));
      }
    }
  }

  /** Under the other delivery it is dropped, since that makes any repeat the user's choice. */
  private void restoreLineage(OperatorStateStore store) throws Exception {
    if (!sink.isExactlyOnce() && !store.getRegisteredBroadcastStateNames().contains(LINEAGE)) {
      return;
    }
    savedLineage =
        store.getBroadcastState(
            new MapStateDescriptor<>(
                LINEAGE, StringSerializer.INSTANCE, StringSerializer.INSTANCE));
    if (savedLineage.contains(LINEAGE)) {
      lineage = JSON.readValue(savedLineage.get(LINEAGE), Lineage.class);
    }
    savedLineage.clear();
  }

  @Override
  public void open() throws Exception {
    if (sink.isExactlyOnce()) {
      try {
        publisher.check();
      } catch (WouldRepeatException e) {
        throw forGood(e);
      }
    }
    while (!waiting.isEmpty()) {
      publish(waiting.remove());
    }
    // It has others' lanes, or is not needed at all. It connects again when it is.
    publisher.close();
  }

  @Override
  public void processElement(StreamRecord<WindowedValue<Object>> record) throws IOException {
    if (sink.isExactlyOnce()) {
      arriving.add((byte[]) record.getValue().getValue());
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    if (!sink.isExactlyOnce()) {
      return;
    }
    publishing.get();
    long checkpoint = context.getCheckpointId();
    savedLineage.put(LINEAGE, JSON.writeValueAsString(lineage.through(run, checkpoint)));
    if (!arriving.isEmpty()) {
      arriving.seal();
      Stamp stamp = new Stamp(run, checkpoint, context.getCheckpointTimestamp());
      waiting.add(Waiting.of(lane, sink.outlet().place(), stamp, arriving));
      arriving = new SpooledBlocks(folder);
    }
    if (!waiting.isEmpty()) {
      // One partition, so that a rescale leaves a lane's parcels together and in order.
      context.getRawOperatorStateOutput().startNewPartition();
      DataOutputStream state = new DataOutputStream(context.getRawOperatorStateOutput());
      state.writeInt(waiting.size());
      for (Waiting next : waiting) {
        state.writeUTF(next.parcel().lane());
        state.writeUTF(next.parcel().place());
        state.writeUTF(next.parcel().stamp().encode());
        next.blocks().writeTo(state);
      }
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    while (!waiting.isEmpty() && waiting.element().parcel().stamp().checkpoint() <= checkpointId) {
      Waiting due = waiting.remove();
      publishing =
          publishing
              .thenRunAsync(() -> publishOrFailTask(due), thread)
              .whenComplete((done, failure) -> IOUtils.closeQuietly(due.blocks()));
    }
  }

  /** A job that ends, or stops with a savepoint, is not done until its last rows are visible. */
  @Override
  public void close() throws Exception {
    if (thread == null) {
      return;
    }
    try {
      if (getContainingTask().isCanceled() || getContainingTask().isFailing()) {
        publishing
            .exceptionally(failure -> null)
            .completeOnTimeout(null, GRACE_SECONDS, SECONDS)
            .get();
      } else {
        publishing.get();
        if (!arriving.isEmpty() || !waiting.isEmpty()) {
          throw new RunException(
              "the job ended with no last checkpoint, which delivery: exactly_once needs; do not turn"
                  + " off execution.checkpointing.checkpoints-after-tasks-finish");
        }
      }
    } finally {
      thread.shutdownNow();
      // Closed by whichever thread is the last to use it.
      publishing = publishing.whenComplete((done, failure) -> publisher.close());
      IOUtils.closeQuietly(arriving);
      waiting.forEach(left -> IOUtils.closeQuietly(left.blocks()));
      super.close();
    }
  }

  private void publishOrFailTask(Waiting due) {
    try {
      publish(due);
    } catch (InterruptedException | IOException | RuntimeException | Error e) {
      getContainingTask().handleAsyncException("a checkpoint's rows were not published", e);
      throw new CompletionException(e);
    }
  }

  private void publish(Waiting due) throws InterruptedException, IOException {
    try {
      if (sink.isExactlyOnce()) {
        publisher.publish(due.parcel());
      } else {
        publisher.publishAtLeastOnce(due.parcel());
      }
    } catch (WouldRepeatException e) {
      throw forGood(e);
    } finally {
      due.blocks().close();
    }
  }

  private static RuntimeException forGood(WouldRepeatException refusal) {
    return new SuppressRestartsException(new RunException(String.valueOf(refusal.getMessage())));
  }
}
