package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Cells;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * The cells of whichever shard a call is for, on a runner that has no map state.
 *
 * <p>Each call adds its changes to a bag, which is written afresh once more than half of it is out
 * of date. A bag can only be read whole, so the cells stay in memory between calls, and are trusted
 * while the stored token is the one that they were written with.
 */
final class CellLog implements Cells {
  /** Counted for each change, so that many tiny ones also fill the bag. */
  private static final long CHANGE_OVERHEAD = 32;

  private static final int SMALLEST_REWRITE = 16 << 10;

  private final Map<Integer, SoftReference<Copy>> copies = new HashMap<>();
  private final Set<CellId> changed = new HashSet<>();
  private Copy copy = new Copy();

  /** What a bag adds up to. */
  private static final class Copy {
    final Map<CellId, byte[]> cells = new HashMap<>();
    long token;
    long cellBytes;
    long bagBytes;
    long changes;

    void set(CellId id, byte @Nullable [] value) {
      byte[] old = value == null ? cells.remove(id) : cells.put(id, value);
      cellBytes += (value == null ? 0 : weigh(value)) - (old == null ? 0 : weigh(old));
    }
  }

  /** Begins a call. Each change has a number, because a bag promises no order. */
  void open(int shard, ValueState<Long> token, BagState<KV<Long, KV<CellId, byte[]>>> bag) {
    changed.clear();
    // Out of the map until it is written, so that a call that fails leaves nothing behind.
    SoftReference<Copy> kept = copies.remove(shard);
    Copy known = kept == null ? null : kept.get();
    Long stored = token.read();
    if (stored == null) {
      copy = new Copy();
    } else if (known != null && known.token == stored) {
      copy = known;
    } else {
      copy = replay(bag.read());
      copy.token = stored;
    }
  }

  private static Copy replay(Iterable<KV<Long, KV<CellId, byte[]>>> bag) {
    Copy replayed = new Copy();
    Map<CellId, Long> latest = new HashMap<>();
    for (KV<Long, KV<CellId, byte[]>> change : bag) {
      long number = change.getKey();
      KV<CellId, byte[]> cell = change.getValue();
      if (latest.merge(cell.getKey(), number, Math::max) == number) {
        replayed.set(cell.getKey(), cell.getValue());
      }
      replayed.changes = Math.max(replayed.changes, number + 1);
      replayed.bagBytes += weigh(cell.getValue());
    }
    return replayed;
  }

  /** Ends a call, and writes its changes. */
  void close(int shard, ValueState<Long> token, BagState<KV<Long, KV<CellId, byte[]>>> bag) {
    if (!changed.isEmpty()) {
      write(token, bag);
    }
    if (!copy.cells.isEmpty()) {
      copies.put(shard, new SoftReference<>(copy));
    }
    copy = new Copy();
  }

  private void write(ValueState<Long> token, BagState<KV<Long, KV<CellId, byte[]>>> bag) {
    if (copy.cells.isEmpty()) {
      bag.clear();
      token.clear();
      return;
    }
    boolean rewrites = copy.bagBytes > 2 * copy.cellBytes + SMALLEST_REWRITE;
    if (rewrites) {
      bag.clear();
      copy.bagBytes = 0;
    }
    for (CellId id : rewrites ? copy.cells.keySet() : changed) {
      byte[] value = copy.cells.get(id);
      bag.add(KV.of(copy.changes++, KV.of(id, value)));
      copy.bagBytes += weigh(value);
    }
    copy.token = ThreadLocalRandom.current().nextLong();
    token.write(copy.token);
  }

  private static long weigh(byte @Nullable [] value) {
    return CHANGE_OVERHEAD + (value == null ? 0 : value.length);
  }

  @Override
  public byte @Nullable [] get(CellId id) {
    return copy.cells.get(id);
  }

  @Override
  public void put(CellId id, byte[] value) {
    copy.set(id, value);
    changed.add(id);
  }

  @Override
  public void remove(CellId id) {
    if (copy.cells.containsKey(id)) {
      copy.set(id, null);
      changed.add(id);
    }
  }

  @Override
  public List<CellId> ids() {
    return List.copyOf(copy.cells.keySet());
  }
}
