package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Records;
import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** The sending side of a step: packs events into one block for each shard. */
@Internal
public final class BlockWriter<K, V> {
  private static final int BLOCK_BYTES = 32 << 10;

  /** Sending early to free less than this would only make the blocks tiny. */
  private static final int LEAST_TO_FREE = 256 << 10;

  /** Takes finished blocks. */
  public interface Outlet {
    void send(int shard, byte[] block);
  }

  private final Plan<K, V, ?> plan;
  private final EventBuffer<K, V> held = new EventBuffer<>();
  private final ByteSink[] blocks;
  private final ByteSink keyScratch = new ByteSink();
  private final ByteSink body = new ByteSink();
  private final @Nullable Combiner<K, V, ?> combiner;
  private final MemoryBudget.Lease lease;
  private long blockCapacity;
  private long allowed;
  private boolean toldShardsToWait;

  public BlockWriter(Plan<K, V, ?> plan) {
    this(plan, MemoryBudget.ofProcess());
  }

  public BlockWriter(Plan<K, V, ?> plan, MemoryBudget budget) {
    this.plan = plan;
    lease = budget.lease();
    blocks = new ByteSink[plan.shards()];
    Arrays.setAll(blocks, shard -> new ByteSink());
    Slicing<V, ?> slicing = plan.operation().slicing();
    // In a stream, a restamped event's time is not known until it reaches its shard.
    boolean combines = !plan.stampsOnArrival();
    combiner = slicing != null && combines ? new Combiner<>(plan, slicing) : null;
  }

  public void add(K key, Event<V> event, Outlet outlet) {
    long watermark = event.watermark();
    if (watermark == Event.BEHIND_RESTORED) {
      tellShardsToWait(outlet);
      watermark = Event.UNSTAMPED;
    }
    if (hold(key, event.value(), event.time(), event.position(), watermark)) {
      writeHeld(outlet);
    }
  }

  /** Once is enough: a restore makes a new writer, and a shard waits until it has a watermark. */
  private void tellShardsToWait(Outlet outlet) {
    if (!toldShardsToWait && !plan.stampsOnArrival()) {
      toldShardsToWait = true;
      Signal.AWAIT_WATERMARK.sendToAll(blocks.length, outlet);
    }
  }

  /** Takes an event, and returns whether {@link #writeHeld} must be called before the next. */
  boolean hold(K key, V value, long time, Position position, long watermark) {
    if (!plan.restamps()) {
      held.add(key, value, time, position, watermark);
    } else if (plan.isBatch()) {
      long now = System.currentTimeMillis();
      held.add(key, value, now, position, now);
    } else {
      // The shard reads the clock, so that no event is behind that shard's watermark.
      held.add(key, value, time, position, Event.UNSTAMPED);
    }
    return held.size() == EventBuffer.CAPACITY;
  }

  void writeHeld(Outlet outlet) {
    if (combiner == null) {
      for (int i = 0; i < held.size(); i++) {
        write(held.key(i), held.event(i), outlet);
      }
    } else {
      combiner.take(held, i -> write(held.key(i), held.event(i), outlet));
      if (combiner.isFull()) {
        drainCombiner(combiner, outlet);
      }
    }
    held.clear();
    if (weight() > allowed) {
      limitMemory(outlet);
    }
  }

  private void limitMemory(Outlet outlet) {
    allowed = lease.resize(weight());
    if (weight() > allowed && freeableWeight() >= LEAST_TO_FREE) {
      sendAll(outlet);
      Arrays.setAll(blocks, shard -> new ByteSink());
      blockCapacity = 0;
      allowed = lease.resize(weight());
    }
  }

  private long weight() {
    return freeableWeight() + (combiner == null ? 0 : Combiner.EMPTY_WEIGHT);
  }

  private long freeableWeight() {
    return blockCapacity + (combiner == null ? 0 : combiner.weight());
  }

  private void write(K key, Event<V> event, Outlet outlet) {
    CellId id = CellId.ofKey(key, plan.keyCoder(), keyScratch);
    long due = dueTime(event);
    body.reset();
    Envelope.writeEvent(due, id, event, plan.valueCoder(), body);
    append(id.shard(blocks.length), due, body, outlet);
  }

  /** Sends everything that is held. */
  public void flush(Outlet outlet) {
    writeHeld(outlet);
    sendAll(outlet);
    allowed = lease.resize(weight());
  }

  private void sendAll(Outlet outlet) {
    if (combiner != null) {
      drainCombiner(combiner, outlet);
    }
    for (int shard = 0; shard < blocks.length; shard++) {
      if (blocks[shard].size() > 0) {
        outlet.send(shard, blocks[shard].take());
      }
    }
  }

  /**
   * The watermark at which a machine sees the event. One that carries the watermark it saw waits
   * for that watermark, so it finds the same windows open however fast it travelled.
   */
  private long dueTime(Event<V> event) {
    if (event.watermark() == Event.UNSTAMPED) {
      return event.time();
    }
    return plan.operation().takesOnArrival()
        ? event.watermark()
        : Math.max(event.time(), event.watermark());
  }

  private void drainCombiner(Combiner<K, V, ?> full, Outlet outlet) {
    full.drain((shard, due, record) -> append(shard, due, record, outlet));
  }

  private void append(int shard, long due, ByteSink record, Outlet outlet) {
    blockCapacity -= blocks[shard].capacity();
    Records.append(due, record, blocks[shard]);
    blockCapacity += blocks[shard].capacity();
    if (blocks[shard].size() >= BLOCK_BYTES) {
      outlet.send(shard, blocks[shard].take());
    }
  }
}
