package dev.mullion.transforms.engine;

import static java.util.Objects.requireNonNull;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One host's decoded shards between calls, within a {@link MemoryBudget}. A shard is out of the
 * cache from {@link #take} until {@link #keep}, so a call that fails leaves nothing behind.
 */
final class ShardCache<K, V, O> {
  private final MemoryBudget budget;
  private final Map<Integer, Entry> entries = new HashMap<>();
  private @Nullable Entry taken;

  ShardCache(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Begins a call, and returns the shard if it was kept with this token. */
  @Nullable Shard<K, V, O> take(int shardId, long token) {
    discard();
    Entry entry = entries.remove(shardId);
    taken = entry == null ? new Entry() : entry;
    taken.lease.resume();
    Shard<K, V, O> shard = taken.token == token ? taken.shard.get() : null;
    if (shard == null) {
      taken.shard.clear();
    }
    return shard;
  }

  /** As {@link MemoryBudget.Lease#resize}, for the shard that is being called. */
  long resize(long bytes) {
    return requireNonNull(taken).lease.resize(bytes);
  }

  /** Ends a call, after the shard's commit. */
  @SuppressWarnings("ReferenceEquality") // Whether it is the very object.
  void keep(int shardId, long token, Shard<K, V, O> shard) {
    Entry entry = requireNonNull(taken);
    taken = null;
    entry.token = token;
    if (entry.shard.get() != shard) {
      entry.shard = new SoftReference<>(shard);
    }
    entries.put(shardId, entry);
    entry.lease.rest(shard.weight());
  }

  /** Ends a call whose shard is of no further use. */
  void discard() {
    if (taken != null) {
      taken.lease.close();
      taken = null;
    }
  }

  private final class Entry {
    final MemoryBudget.Lease lease = budget.lease(this::trimTo);
    long token;

    /** Soft, because weights are guesses and the rest of the heap is not ours to plan. */
    SoftReference<Shard<K, V, O>> shard = new SoftReference<>(null);

    private long trimTo(long bytes) {
      Shard<K, V, O> held = shard.get();
      if (held != null) {
        held.trimTo(bytes);
        long left = held.weight();
        if (left <= bytes) {
          return left;
        }
      }
      shard.clear();
      return 0;
    }
  }
}
