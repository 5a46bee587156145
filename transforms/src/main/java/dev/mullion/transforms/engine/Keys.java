package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Cells;
import dev.mullion.transforms.store.PageStore;
import dev.mullion.transforms.store.Pages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A shard's keys: each a cell of state, decoded on first use and written back at the commit if it
 * changed. A key that starts and finishes between two commits never touches state.
 *
 * <p>Eviction first takes the keys that this call used once, so that a stream of rare keys does not
 * push out the frequent ones. The rest go oldest first, with a second chance for those used since.
 */
final class Keys<K, V, O> {
  private static final int NEW_KEY_WEIGHT = Pages.weightOf(16);

  /** The map's table and the lists keep their largest size, at about this many bytes a key. */
  private static final int TABLE_WEIGHT = 16;

  /** One new key in this many stays though used once, so that the cache follows a changing set. */
  private static final int ADMIT_ONE_IN = 16;

  private final Cells cells;
  private final PageStore pages;
  private final Function<CellId, KeySlot<K, V, O>> newSlot;
  private Map<CellId, KeySlot<K, V, O>> loaded = new LinkedHashMap<>();
  private List<KeySlot<K, V, O>> changed = new ArrayList<>();
  private List<KeySlot<K, V, O>> newcomers = new ArrayList<>();
  private int mostLoaded;
  private int newcomersSeen;
  private long storedOnly;
  private long stored;
  private long weight;

  Keys(Cells cells, PageStore pages, Function<CellId, KeySlot<K, V, O>> newSlot) {
    this.cells = cells;
    this.pages = pages;
    this.newSlot = newSlot;
  }

  @Nullable KeySlot<K, V, O> find(CellId id) {
    KeySlot<K, V, O> slot = loaded.get(id);
    if (slot != null) {
      slot.reused = true;
      return slot;
    }
    return storedOnly == 0 ? null : load(id.detached());
  }

  KeySlot<K, V, O> findOrCreate(CellId id) {
    KeySlot<K, V, O> slot = find(id);
    return slot != null ? slot : add(id.detached(), NEW_KEY_WEIGHT);
  }

  void markChanged(KeySlot<K, V, O> slot) {
    if (!slot.changed) {
      slot.changed = true;
      changed.add(slot);
    }
  }

  void delete(KeySlot<K, V, O> slot) {
    unload(slot);
    slot.changed = false;
    if (slot.stored) {
      cells.remove(slot.id);
      stored--;
    }
  }

  /** The ids of all keys, which costs a scan of the state unless all are in memory. */
  List<CellId> ids() {
    List<CellId> ids = new ArrayList<>(loaded.keySet());
    if (storedOnly > 0) {
      for (CellId id : cells.ids()) {
        if (id.is(CellId.Kind.KEY) && !loaded.containsKey(id)) {
          ids.add(id);
        }
      }
    }
    return ids;
  }

  long size() {
    return storedOnly + loaded.size();
  }

  boolean isEmpty() {
    return storedOnly == 0 && loaded.isEmpty();
  }

  /** Lets go of deleted keys, which a long run between commits would otherwise pile up. */
  void releaseDeleted() {
    if (changed.size() > 2 * loaded.size()) {
      changed.removeIf(slot -> !slot.changed);
    }
    if (newcomers.size() > 2 * loaded.size()) {
      newcomers.removeIf(slot -> slot.gone);
    }
  }

  void commit(ByteSink scratch) {
    for (KeySlot<K, V, O> slot : changed) {
      if (slot.changed) {
        slot.write(scratch);
        weigh(slot, Pages.weightOf(scratch.size()));
        cells.put(slot.id, scratch.take());
        stored += slot.stored ? 0 : 1;
        slot.stored = true;
        slot.changed = false;
      }
    }
    changed.clear();
    newcomers.removeIf(slot -> slot.gone);
  }

  /** A guess at the heap that the keys in memory take, with their pages and sliders. */
  long weight() {
    return weight + pages.weight() + (long) TABLE_WEIGHT * mostLoaded;
  }

  /** From now on, the keys in memory count as having earned their place. */
  void beginCall() {
    newcomers.clear();
  }

  /** Lets go of keys until the rest weigh at most {@code bytes}; only right after a commit. */
  void trimTo(long bytes) {
    for (int i = newcomers.size() - 1; i >= 0 && weight() > bytes; i--) {
      KeySlot<K, V, O> slot = newcomers.get(i);
      if (!slot.reused && ++newcomersSeen % ADMIT_ONE_IN != 0) {
        evict(slot);
      }
    }
    newcomers.clear();
    while (weight() > bytes && mostLoaded > 0) {
      if (loaded.size() <= mostLoaded / 4) {
        loaded = new LinkedHashMap<>(loaded);
        changed = new ArrayList<>();
        newcomers = new ArrayList<>();
        mostLoaded = loaded.size();
      } else {
        evictOrSpare(loaded.values().iterator().next());
      }
    }
  }

  private void evictOrSpare(KeySlot<K, V, O> oldest) {
    if (oldest.reused) {
      oldest.reused = false;
      loaded.remove(oldest.id);
      loaded.put(oldest.id, oldest);
    } else {
      evict(oldest);
    }
  }

  private void evict(KeySlot<K, V, O> slot) {
    unload(slot);
    storedOnly += slot.stored ? 1 : 0;
  }

  private void unload(KeySlot<K, V, O> slot) {
    loaded.remove(slot.id);
    slot.gone = true;
    slot.pages.forget();
    weigh(slot, 0);
  }

  void write(ByteSink out) {
    out.writeLong(stored);
  }

  void read(ByteSource in) {
    stored = storedOnly = in.readLong();
  }

  private @Nullable KeySlot<K, V, O> load(CellId id) {
    byte[] bytes = cells.get(id);
    if (bytes == null) {
      return null;
    }
    KeySlot<K, V, O> slot = add(id, Pages.weightOf(bytes.length));
    slot.read(new ByteSource(bytes));
    slot.stored = true;
    storedOnly--;
    return slot;
  }

  private KeySlot<K, V, O> add(CellId id, int slotWeight) {
    KeySlot<K, V, O> slot = newSlot.apply(id);
    loaded.put(id, slot);
    newcomers.add(slot);
    mostLoaded = Math.max(mostLoaded, loaded.size());
    weigh(slot, slotWeight);
    return slot;
  }

  private void weigh(KeySlot<K, V, O> slot, int newWeight) {
    weight += newWeight - slot.weight;
    slot.weight = newWeight;
  }
}
