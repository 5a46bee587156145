package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/** Turns a bundle's input into blocks, each keyed by its shard. */
@Internal
public abstract class Sender<InputT, K, V> implements Serializable {
  /** Takes finished blocks, with their Beam timestamps. */
  public interface Outlet {
    void send(KV<Integer, byte[]> block, Instant timestamp);
  }

  final Plan<K, V, ?> plan;
  private final ShardKeys keys;

  @SuppressWarnings("NullAway.Init") // Its host calls setup first.
  transient BlockWriter<K, V> writer;

  /** A block holds the watermark back as far as the earliest element that may be in it. */
  private transient long earliest;

  private transient boolean openedShards;

  Sender(Plan<K, V, ?> plan) {
    this.plan = plan;
    this.keys = new ShardKeys(plan.shards());
  }

  abstract boolean hold(InputT element, long timestamp);

  abstract void writeHeld(BlockWriter.Outlet outlet);

  public final ShardKeys keys() {
    return keys;
  }

  public void setup() {
    writer = new BlockWriter<>(plan);
  }

  /** Whether someone may be waiting for the step's results. */
  public boolean isLive() {
    return plan.timing().kind() == Timing.Kind.LIVE;
  }

  /** Whether an event's result is due as soon as its shard has it. */
  public boolean answersAtOnce() {
    return plan.answersAtOnce();
  }

  /** Whether a host had better pass fewer watermarks while the step is behind. */
  public boolean prefersLongMoves() {
    return isLive() && plan.operation().prefersLongMoves();
  }

  /** Whether the step's shards must be opened before the first watermark reaches them. */
  public boolean mustOpenShards() {
    return plan.shardsToOpen() > 0;
  }

  /** Opens the shards if they must be. A host that can, calls this before it passes a watermark. */
  public final void openShards(Outlet outlet) {
    if (!openedShards) {
      Instant start = Instant.ofEpochMilli(Event.MIN_TIME);
      Signal.OPEN.sendToAll(
          plan.shardsToOpen(), (shard, block) -> outlet.send(keys.address(shard, block), start));
    }
    openedShards = true;
  }

  public void startBundle() {
    earliest = plan.isBatch() ? Event.MIN_TIME : Event.MAX_TIME;
  }

  /** Takes an element, and returns whether {@link #write} must be called before the next. */
  public final boolean take(InputT element, long timestamp) {
    earliest = Math.min(earliest, timestamp);
    return hold(element, timestamp);
  }

  public final void write(Outlet outlet) {
    openShards(outlet);
    writeHeld(stamping(outlet));
  }

  public final void finishBundle(Outlet outlet) {
    write(outlet);
    writer.flush(stamping(outlet));
  }

  private BlockWriter.Outlet stamping(Outlet outlet) {
    return (shard, block) ->
        outlet.send(keys.address(shard, block), Instant.ofEpochMilli(earliest));
  }
}
