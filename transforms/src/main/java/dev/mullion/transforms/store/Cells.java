package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * All the state of one shard. A cell's bytes never change once written, so a state backend that
 * keeps live objects behaves exactly as one that copies them.
 */
@Internal
public interface Cells {
  byte @Nullable [] get(CellId id);

  void put(CellId id, byte[] value);

  void remove(CellId id);

  /** A copy of every id, which costs as much as the shard is large. */
  Iterable<CellId> ids();

  /** The bytes of a cell that other state refers to. */
  default byte[] require(CellId id) {
    byte[] value = get(id);
    if (value == null) {
      throw new IllegalStateException("the state is damaged: cell " + id + " is missing");
    }
    return value;
  }
}
