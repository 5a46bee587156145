package dev.mullion.transforms.engine;

import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link SliceAccumulator} of a key and slice. Each hash has two places, the more
 * recently used first. A cache is enough: a partial that loses its place is still sent, and only
 * stops growing.
 */
final class AccumulatorCache<A> {
  private final @Nullable SliceAccumulator<A>[] table;
  private final int[] places = new int[EventBuffer.CAPACITY];

  /** Creates a cache that seldom loses one of {@code partials}, a power of two. */
  AccumulatorCache(int partials) {
    table = SliceAccumulator.array(4 * partials);
  }

  /** Looks for several partials, but only in their first places. */
  void findAll(
      Object[] identities, long[] sliceStarts, int size, @Nullable SliceAccumulator<A>[] found) {
    for (int i = 0; i < size; i++) {
      places[i] = placeOf(identities[i], sliceStarts[i]);
    }
    for (int i = 0; i < size; i++) {
      found[i] = table[places[i]];
    }
    for (int i = 0; i < size; i++) {
      if (!isFor(found[i], identities[i], sliceStarts[i])) {
        found[i] = null;
      }
    }
  }

  /** Looks in both places. Afterwards the first holds what was found, or is free for a put. */
  @Nullable SliceAccumulator<A> find(Object identity, long sliceStart) {
    int place = placeOf(identity, sliceStart);
    if (!isFor(table[place], identity, sliceStart)) {
      SliceAccumulator<A> second = table[place + 1];
      table[place + 1] = table[place];
      table[place] = isFor(second, identity, sliceStart) ? second : null;
    }
    return table[place];
  }

  void put(SliceAccumulator<A> partial) {
    table[placeOf(partial.identity, partial.sliceStart)] = partial;
  }

  /** Empties the partial's two places. */
  void clearPlacesOf(SliceAccumulator<A> partial) {
    int place = placeOf(partial.identity, partial.sliceStart);
    table[place] = table[place + 1] = null;
  }

  private int placeOf(Object identity, long sliceStart) {
    long mixed = (identity.hashCode() + sliceStart * 0xC2B2AE3D27D4EB4FL) * 0x9E3779B97F4A7C15L;
    return (int) (mixed >>> 40) & (table.length - 2);
  }

  private static boolean isFor(
      @Nullable SliceAccumulator<?> partial, Object identity, long sliceStart) {
    return partial != null && partial.sliceStart == sliceStart && identity.equals(partial.identity);
  }
}
