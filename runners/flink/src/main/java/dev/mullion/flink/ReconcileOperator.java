package dev.mullion.flink;

import dev.mullion.sink.Result;
import dev.mullion.sink.reconcile.Reconciler;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.function.IORunnable;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Reconciler}, and records its rows in a {@link SinkJournal} on their way out. */
final class ReconcileOperator extends AbstractStreamOperator<WindowedValue<List<Event<Result>>>>
    implements OneInputStreamOperator<
        WindowedValue<List<Event<Result>>>, WindowedValue<List<Event<Result>>>> {
  private static final int FULL_BATCH_BYTES = 4 << 20;
  private static final long TICK_MILLIS = 1_000;

  /** After a slow chore the job gets this many times as long, within the limit below. */
  private static final int WORK_PER_CHORE = 4;

  private static final long LONGEST_GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Reconciliation settings;
  private final String journals;
  private final String firstJournal;

  private transient KeyGroupState state;
  private transient SinkJournal journal;
  private transient Reconciler reconciler;
  private transient ExecutorService tidier;
  private transient AtomicBoolean oldWorkerWrote;
  private transient JournalBatch content;
  private transient List<Event<Result>> batch;
  private transient @Nullable JournalMark marked;
  private transient long watermark;
  private transient long gatherUntilNanos;
  private transient boolean flushIsSet;
  private transient boolean finished;

  /**
   * @param journals the folder of this sink's journals, of which each line of runs has one
   * @param firstJournal the name of the one for a run that starts anew
   */
  @SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
  ReconcileOperator(Reconciliation settings, String journals, String firstJournal) {
    this.settings = settings;
    this.journals = journals;
    this.firstJournal = firstJournal;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    watermark = Event.MIN_TIME;
    gatherUntilNanos = System.nanoTime();
    content = new JournalBatch();
    batch = new ArrayList<>();
    oldWorkerWrote = new AtomicBoolean();
    state =
        new KeyGroupState(
            (CheckpointableKeyedStateBackend<Integer>) this.<Integer>getKeyedStateBackend(),
            KeyGroupLabels.groupsOf(this));
    reconciler = new Reconciler(settings);
    for (int group : state.groups()) {
      reconciler.own(group, name -> state.table(name, group), row -> add(group, row));
    }
    long checkpoint = context.getRestoredCheckpointId().orElse(0);
    Map<Integer, JournalMark> marks = state.marks();
    journal = new SinkJournal(folderFor(checkpoint, marks), state.groups(), checkpoint, marks);
    long now = now();
    journal.recall(marks, (group, row, at) -> reconciler.recall(group, row, at, now));
    tidier = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("mullion-journal"));
  }

  @Override
  public void open() {
    tickIn(TICK_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<WindowedValue<List<Event<Result>>>> record) {
    OptionalInt group =
        settings.gathers() ? OptionalInt.of(0) : KeyGroupLabels.of(record.getValue());
    if (group.isEmpty()) {
      // No watermark has judged these rows, so a restored job makes them again as they are.
      emit(record.getValue().getValue());
      return;
    }
    reconciler.write(owned(group.getAsInt()), record.getValue().getValue(), watermark, now());
    flushSoon();
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() > Event.MAX_TIME) {
      reconciler.end(now());
    }
    flush();
    watermark = Math.max(watermark, mark.getTimestamp());
    super.processWatermark(mark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    flush();
    JournalMark reached = journal.mark(checkpointId, now());
    if (!reached.equals(marked)) {
      state.setMarks(reached);
      marked = reached;
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    long needless = journal.completed(checkpointId, now());
    inBackground(() -> journal.deleteUpTo(needless));
  }

  @Override
  public void finish() {
    flush();
    finished = true;
  }

  /** Flink closes a chain from its end, so the sink has let go of its connection by now. */
  @Override
  public void close() throws Exception {
    if (tidier != null) {
      // On another thread, since Flink interrupts this one to cancel it.
      inBackground(journal::leaveNoteIfReplaced);
      tidier.shutdown();
      try {
        var unused = tidier.awaitTermination(5, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    super.close();
  }

  private JournalFolder folderFor(long checkpoint, Map<Integer, JournalMark> marks)
      throws IOException {
    Path home = new Path(journals);
    return new JournalFolder(
        marks.values().stream()
            .map(mark -> new Path(mark.folder()))
            .filter(folder -> home.equals(folder.getParent()))
            .findFirst()
            .orElse(new Path(home, checkpoint == 0 ? firstJournal : "from-" + checkpoint)));
  }

  /** Steps that were added at very different parallelisms may differ in their number of groups. */
  private int owned(int group) {
    KeyGroupRange own = state.groups();
    return own.contains(group) ? group : own.getKeyGroupId(group % own.getNumberOfKeyGroups());
  }

  private void add(int group, Event<Result> row) {
    content.add(group, row);
    batch.add(row);
    if (content.size() >= FULL_BATCH_BYTES) {
      flush();
    }
  }

  /** Waits a moment, so that the rows which a step's shards give in turn are recorded together. */
  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer does.
  private void flushSoon() {
    if (flushIsSet) {
      return;
    }
    flushIsSet = true;
    long waitMillis = TimeUnit.NANOSECONDS.toMillis(gatherUntilNanos - System.nanoTime());
    getProcessingTimeService()
        .registerTimer(
            now() + Math.max(0, waitMillis),
            time -> {
              flushIsSet = false;
              flush();
            });
  }

  private void flush() {
    if (batch.isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    try {
      journal.append(content.take(watermark));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    long end = System.nanoTime();
    gatherUntilNanos = end + Math.min(WORK_PER_CHORE * (end - start), LONGEST_GATHERING_NANOS);
    List<Event<Result>> recorded = batch;
    batch = new ArrayList<>();
    emit(recorded);
  }

  private void emit(List<Event<Result>> rows) {
    Instant timestamp = Instant.ofEpochMilli(Math.min(watermark, Event.MAX_TIME));
    output.collect(
        new StreamRecord<>(WindowedValues.timestampedValueInGlobalWindow(rows, timestamp)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer does.
  private void tickIn(long millis) {
    if (reconciler.hasDoubts()) {
      getProcessingTimeService().registerTimer(now() + millis, time -> tick());
    }
  }

  private void tick() {
    if (finished) {
      return;
    }
    long start = now();
    reconciler.advance(watermark, start);
    if (oldWorkerWrote.getAndSet(false)) {
      reconciler.repeat();
    }
    flush();
    inBackground(() -> oldWorkerWrote.compareAndSet(false, journal.hasNewNote()));
    tickIn(Math.max(TICK_MILLIS, WORK_PER_CHORE * (now() - start)));
  }

  /** For work on the journal that no row waits for, and that a later call does again. */
  private void inBackground(IORunnable chore) {
    tidier.execute(
        () -> {
          try {
            chore.run();
          } catch (IOException e) {
            LOG.warn("{}", e.getMessage(), e);
          }
        });
  }

  private long now() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }
}
