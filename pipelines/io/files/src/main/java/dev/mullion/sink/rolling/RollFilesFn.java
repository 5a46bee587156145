package dev.mullion.sink.rolling;

import dev.mullion.job.RunException;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.storage.StoragePath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows in state until it is time to roll, and then writes them as whole files. So each row
 * that a checkpoint has passed is in a file or in that checkpoint.
 *
 * <p>A worker that stops writes what it holds, since its job may never be resumed. A file's name
 * says which rows it has, so those in restored state are written only if no file has them yet.
 */
final class RollFilesFn extends DoFn<KV<Integer, KV<String, byte[]>>, Void> {
  static final Coder<KV<String, byte[]>> BLOCK_CODER =
      KvCoder.of(StringUtf8Coder.of(), ByteArrayCoder.of());

  private static final long MOST_HELD_BYTES = 48L << 20;

  /** What the heap holds for a block besides its bytes. */
  private static final int BLOCK_OVERHEAD_BYTES = 128;

  /**
   * How soon after a restore the rows that a former worker held are found, however long the roll.
   */
  private static final long LONGEST_TIMER_MILLIS = 10_000;

  private static final String BLOCKS = "blocks";
  private static final String LABEL = "label";
  private static final String ROLL = "roll";

  @StateId(BLOCKS)
  @SuppressWarnings("unused")
  private final StateSpec<BagState<KV<String, byte[]>>> blocksSpec = StateSpecs.bag(BLOCK_CODER);

  @StateId(LABEL)
  @SuppressWarnings("unused")
  private final StateSpec<ValueState<String>> labelSpec = StateSpecs.value(StringUtf8Coder.of());

  @TimerId(ROLL)
  @SuppressWarnings("unused")
  private final TimerSpec rollSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  /** This worker's copy of what a key's state holds, since state cannot be read at teardown. */
  private static final class Held {
    final Instant begun = Instant.now();
    final UUID id = UUID.randomUUID();
    final List<KV<String, byte[]>> blocks = Collections.synchronizedList(new ArrayList<>());
    long bytes;
    long millisLeft;

    String label(int blockCount) {
      return begun + " " + id + " " + blockCount;
    }

    /** False if the state was restored, or another worker has had the key. */
    boolean mirrors(@Nullable String label) {
      return label(blocks.size()).equals(label);
    }
  }

  private final RollingFolder folder;
  private final Delivery delivery;
  private transient WholeFiles files;
  private transient Map<Integer, Held> held;

  RollFilesFn(RollingFolder folder, Delivery delivery) {
    this.folder = folder;
    this.delivery = delivery;
  }

  @Setup
  public void setUp() {
    // The DirectRunner tears a function down from another thread, while it may still be at work.
    held = new ConcurrentHashMap<>();
    files = new WholeFiles(folder);
  }

  @ProcessElement
  public void hold(
      @Element KV<Integer, KV<String, byte[]>> block,
      @StateId(BLOCKS) BagState<KV<String, byte[]>> blocks,
      @StateId(LABEL) ValueState<String> label,
      @TimerId(ROLL) Timer timer) {
    Held rows = held.get(block.getKey());
    if (rows == null || !rows.mirrors(label.read())) {
      roll(block.getKey(), blocks, label);
      rows = new Held();
      held.put(block.getKey(), rows);
      rows.millisLeft = folder.roll().toMillis();
      waitOn(rows, timer);
    }
    rows.blocks.add(block.getValue());
    rows.bytes += block.getValue().getValue().length + BLOCK_OVERHEAD_BYTES;
    blocks.add(block.getValue());
    label.write(rows.label(rows.blocks.size()));
    if (rows.bytes >= MOST_HELD_BYTES) {
      roll(block.getKey(), blocks, label);
    }
  }

  @OnTimer(ROLL)
  public void rollIfDue(
      @DoFn.Key Integer key,
      @StateId(BLOCKS) BagState<KV<String, byte[]>> blocks,
      @StateId(LABEL) ValueState<String> label,
      @TimerId(ROLL) Timer timer) {
    Held rows = held.get(key);
    if (rows != null && rows.millisLeft > 0) {
      waitOn(rows, timer);
    } else {
      roll(key, blocks, label);
    }
  }

  private static void waitOn(Held rows, Timer timer) {
    long millis = Math.min(rows.millisLeft, LONGEST_TIMER_MILLIS);
    rows.millisLeft -= millis;
    timer.offset(Duration.millis(millis)).withNoOutputTimestamp().setRelative();
  }

  private void roll(Integer key, BagState<KV<String, byte[]>> blocks, ValueState<String> label) {
    String stored = label.read();
    if (stored != null) {
      Held rows = held.get(key);
      write(
          stored,
          blocks.read(),
          /* restored= */ rows == null || !rows.mirrors(stored),
          delivery::retry);
      blocks.clear();
      label.clear();
    }
    held.remove(key);
  }

  @OnWindowExpiration
  public void rollAtEnd(
      @DoFn.Key Integer key,
      @StateId(BLOCKS) BagState<KV<String, byte[]>> blocks,
      @StateId(LABEL) ValueState<String> label) {
    roll(key, blocks, label);
  }

  @Teardown
  public void tearDown() {
    // A runner stops a worker by interrupting it, which would also close each file that it opens.
    boolean interrupted = Thread.interrupted();
    try {
      for (Held rows : held.values()) {
        List<KV<String, byte[]>> blocks = new ArrayList<>(rows.blocks);
        write(rows.label(blocks.size()), blocks, /* restored= */ false, delivery::tryOnce);
      }
    } catch (RunException e) {
      System.err.println(
          e.getMessage() + "; rows that were waiting are only in the job's checkpoints");
    } finally {
      held.clear();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void write(
      String label,
      Iterable<KV<String, byte[]>> blocks,
      boolean restored,
      Consumer<Delivery.Task> runner) {
    Map<String, List<byte[]>> partitions = new LinkedHashMap<>();
    blocks.forEach(
        block ->
            partitions
                .computeIfAbsent(block.getKey(), absent -> new ArrayList<>())
                .add(block.getValue()));
    String[] parts = label.split(" ", -1);
    partitions.forEach(
        (partition, rows) -> {
          StoragePath file =
              folder.file(partition, Instant.parse(parts[0]), parts[1] + "-" + parts[2]);
          if (!restored || !WholeFiles.isCovered(file)) {
            runner.accept(() -> files.write(file, rows));
          }
        });
  }
}
