package dev.mullion.transforms.store;

import java.util.Iterator;
import java.util.NoSuchElementException;

/**
 * The two accumulators of a merge. The JIT keeps this off the heap, which it cannot do for the
 * array behind {@code Arrays.asList}, and {@code List.of} refuses a null accumulator.
 */
record Pair<A>(A first, A second) implements Iterable<A> {
  @Override
  public Iterator<A> iterator() {
    return new Iterator<>() {
      private int taken;

      @Override
      public boolean hasNext() {
        return taken < 2;
      }

      @Override
      public A next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return taken++ == 0 ? first : second;
      }
    };
  }
}
