package dev.mullion.transforms.engine;

import static dev.mullion.transforms.engine.KeyMachine.END;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Cells;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Runs a worker's shards of one step against a runner's state and timers.
 *
 * <p>Every call writes all its changes to state before it returns. The decoded objects are kept
 * too, within a budget, and are used again only if the state's header still holds the random token
 * that they were committed with. A retry, a restore or a move to another worker changes the token,
 * so what is in memory is only ever a copy of what a checkpoint sees.
 */
@Internal
public final class ShardHost<K, V, O> {
  private static final CellId HEADER = CellId.of(CellId.Kind.HEADER);
  private static final CellId SETTINGS = CellId.of(CellId.Kind.SETTINGS);

  /** What the runner lends for the length of one call. */
  public interface Call {
    /** The runner's input watermark. A portable runner is never asked. */
    long watermark();

    long wallClock();

    /** Says what Beam timestamp the call's output must have, before any is emitted. */
    void beginOutput(long timestamp);

    /** Sets the shard's event-time timer, which holds the output watermark at {@code hold}. */
    void setWatermarkTimer(long time, long hold);

    void setWallClockTimer(long time);
  }

  private final Plan<K, V, O> plan;
  private final Cells cells;
  private final ShardOutput<K, V, O> output;
  private final ShardCache<K, V, O> cache;
  private final ByteSink scratch = new ByteSink();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Block(byte[] bytes, long timestamp) {}

  /**
   * Creates a host.
   *
   * @param cells the state of whichever shard is being called
   */
  public ShardHost(
      Plan<K, V, O> plan, Cells cells, ShardOutput<K, V, O> output, MemoryBudget budget) {
    this.plan = plan;
    this.cells = cells;
    this.output = output;
    this.cache = new ShardCache<>(budget);
  }

  /** Takes a block or a {@link Signal}, which came with the Beam timestamp {@code timestamp}. */
  public void onBlock(int shardId, byte[] block, long timestamp, Call call) {
    run(shardId, new Block(block, timestamp), call, Event.MIN_TIME);
  }

  /** Returns whether the input has ended, which leaves the shard with no state. */
  public boolean onWatermarkTimer(int shardId, long time, Call call) {
    return run(shardId, null, call, time + 1);
  }

  public void onWallClockTimer(int shardId, Call call) {
    run(shardId, null, call, Event.MIN_TIME);
  }

  /** Runs one call; {@code passed} is the watermark that a fired event-time timer proves. */
  private boolean run(int shardId, @Nullable Block block, Call call, long passed) {
    byte[] stored = cells.get(HEADER);
    if (stored == null && block == null) {
      return false; // A timer that outlived the input: Flink cannot clear one.
    }
    Header header = new Header(plan);
    Shard<K, V, O> shard = open(shardId, stored, header);

    long runnerWatermark = header.timers.inputWatermark(passed, call);
    boolean ended = runnerWatermark > Event.MAX_TIME;
    long wallClock = call.wallClock();
    call.beginOutput(header.timers.beginCall(runnerWatermark));
    if (header.backlog != null && runnerWatermark > Event.MIN_TIME) {
      header.backlog.drain(
          (waiting, timestamp) -> {
            shard.advance(Math.min(timestamp, runnerWatermark) - plan.inputDelay(), wallClock);
            shard.receive(waiting);
          });
      header.backlog = null;
    }
    long clock = plan.stampsOnArrival() ? wallClock : runnerWatermark - plan.inputDelay();
    shard.advance(ended ? END : clock, wallClock);
    if (block != null) {
      take(block, runnerWatermark, header, shard);
    }
    if (ended) {
      cells.remove(HEADER);
      cells.remove(SETTINGS);
      cache.discard();
      return true;
    }
    shard.commit();

    if (passed != Event.MIN_TIME) {
      header.timers.forgetWatermarkTimer();
    } else if (block == null) {
      header.timers.forgetWallClockTimer();
    }
    header.timers.set(shard, header.backlog != null, call);
    close(shardId, shard, header);
    return false;
  }

  private void take(Block block, long runnerWatermark, Header header, Shard<K, V, O> shard) {
    if (Signal.OPEN.is(block.bytes)) {
      header.timers.hinted(block.timestamp); // Every call ends by setting the timers.
      return;
    }
    if (Signal.AWAIT_WATERMARK.is(block.bytes)) {
      // A proven watermark is saved, and so never has to be waited for.
      boolean awaits = runnerWatermark <= Event.MIN_TIME && !plan.searchesForWatermark();
      if (awaits && header.backlog == null) {
        header.backlog = new Backlog(cells);
      }
    } else if (header.backlog != null && block.timestamp - plan.inputDelay() > shard.watermark()) {
      header.backlog.add(block.bytes, block.timestamp);
    } else {
      shard.receive(block.bytes);
    }
  }

  private Shard<K, V, O> open(int shardId, byte @Nullable [] stored, Header header) {
    if (stored == null) {
      cache.take(shardId, header.token);
      cells.put(SETTINGS, plan.settings().getBytes(UTF_8));
      return new Shard<>(plan, cells, output, cache::resize);
    }
    ByteSource in = new ByteSource(stored);
    header.read(in, cells);
    Shard<K, V, O> shard = cache.take(shardId, header.token);
    if (shard == null) {
      requireSameSettings(new String(cells.require(SETTINGS), UTF_8));
      shard = new Shard<>(plan, cells, output, cache::resize);
      shard.readHeader(in);
    }
    shard.resume();
    return shard;
  }

  private void close(int shardId, Shard<K, V, O> shard, Header header) {
    header.token = ThreadLocalRandom.current().nextLong();
    scratch.reset();
    header.write(scratch);
    shard.writeHeader(scratch);
    cells.put(HEADER, scratch.take());
    cache.keep(shardId, header.token, shard);
  }

  private void requireSameSettings(String stored) {
    if (!stored.equals(plan.settings())) {
      throw new IllegalStateException(
          "the restored state was made for [%s], but the step is now [%s]; put the settings back, or rename the step to start it empty"
              .formatted(stored, plan.settings()));
    }
  }
}
