package dev.mullion.sink.rolling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.job.RunException;
import dev.mullion.sink.deliver.Delivery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
import org.apache.commons.lang3.StringUtils;
import org.joda.time.Duration;

/**
 * Holds rows in state until it is time to roll, and then writes them as whole files. So each row
 * that a checkpoint has passed is in a file or in that checkpoint.
 *
 * <p>A worker that stops writes what it holds, since its job may never be resumed. One that finds
 * rows in restored state writes them before it takes more. A file's name follows from what is held,
 * so after a stop with a savepoint both write the same file and no row is doubled.
 */
final class RollFilesFn extends DoFn<KV<Integer, KV<String, byte[]>>, Void> {
  static final Coder<KV<String, byte[]>> BLOCK_CODER =
      KvCoder.of(StringUtf8Coder.of(), ByteArrayCoder.of());

  private static final long MOST_HELD_BYTES = 48L << 20;

  /** What the heap holds for a block besides its bytes. */
  private static final int BLOCK_OVERHEAD_BYTES = 128;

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
    final String begun = Instant.now() + " " + UUID.randomUUID();
    final List<KV<String, byte[]>> blocks = new ArrayList<>();
    long bytes;

    /** When the first row came, and then what tells these rows from any others. */
    String label() {
      return begun + " " + blocks.size();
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
    held = new HashMap<>();
    files = new WholeFiles(folder);
  }

  @ProcessElement
  public void hold(
      @Element KV<Integer, KV<String, byte[]>> block,
      @StateId(BLOCKS) BagState<KV<String, byte[]>> blocks,
      @StateId(LABEL) ValueState<String> label,
      @TimerId(ROLL) Timer timer) {
    Held rows = held.get(block.getKey());
    if (rows == null || !rows.label().equals(label.read())) {
      roll(block.getKey(), blocks, label);
      rows = new Held();
      held.put(block.getKey(), rows);
      timer.offset(Duration.millis(folder.roll().toMillis())).withNoOutputTimestamp().setRelative();
    }
    rows.blocks.add(block.getValue());
    rows.bytes += block.getValue().getValue().length + BLOCK_OVERHEAD_BYTES;
    blocks.add(block.getValue());
    label.write(rows.label());
    if (rows.bytes >= MOST_HELD_BYTES) {
      roll(block.getKey(), blocks, label);
    }
  }

  @OnTimer(ROLL)
  public void roll(
      @DoFn.Key Integer key,
      @StateId(BLOCKS) BagState<KV<String, byte[]>> blocks,
      @StateId(LABEL) ValueState<String> label) {
    String stored = label.read();
    if (stored != null) {
      write(stored, blocks.read(), delivery::retry);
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
      held.values().forEach(rows -> write(rows.label(), rows.blocks, delivery::tryOnce));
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
      String label, Iterable<KV<String, byte[]>> blocks, Consumer<Delivery.Task> runner) {
    Map<String, List<byte[]>> partitions = new LinkedHashMap<>();
    blocks.forEach(
        block ->
            partitions
                .computeIfAbsent(block.getKey(), absent -> new ArrayList<>())
                .add(block.getValue()));
    Instant begun = Instant.parse(StringUtils.substringBefore(label, " "));
    UUID id = UUID.nameUUIDFromBytes(label.getBytes(UTF_8));
    partitions.forEach(
        (partition, rows) ->
            runner.accept(() -> files.write(folder.file(partition, begun, id), rows)));
  }
}
