package dev.mullion.transforms.store;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.anEmptyMap;
import static org.hamcrest.Matchers.is;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.junit.Test;

/** A set that grows three levels deep and shrinks again, with restores, beside a TreeSet. */
public class PagedSetTest {
  private static final int RANGE = 6_000;

  @Test
  public void holdsWhatATreeSetDoesAndLeavesNoPage() {
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      MemoryCells cells = new MemoryCells();
      PageStore store = new PageStore(cells);
      Pages pages = new Pages(store);
      PagedSet<Integer> set = new PagedSet<>(pages, VarIntCoder.of(), Comparator.naturalOrder());
      TreeSet<Integer> expected = new TreeSet<>();
      for (int step = 0; step < RANGE || !expected.isEmpty(); step++) {
        int item = random.nextInt(RANGE);
        if (step < RANGE && random.nextInt(5) > 0) {
          set.put(item);
          expected.add(item);
        } else {
          Integer above = expected.ceiling(seed % 2 == 0 ? item : 0);
          int gone = above == null ? expected.stream().findFirst().orElse(item) : above;
          set.remove(gone);
          expected.remove(gone);
        }
        if (random.nextInt(50) == 0) {
          ByteSink root = new ByteSink();
          store.commit(root);
          set.write(root);
          set = new PagedSet<>(pages, VarIntCoder.of(), Comparator.naturalOrder());
          set.read(new ByteSource(root.take()));
        }
        int sought = random.nextInt(RANGE);
        List<Integer> next = new ArrayList<>();
        set.visitFrom(other -> other - sought, other -> next.add(other) && next.size() < 5);
        assertThat(next, is(expected.tailSet(sought).stream().limit(5).toList()));
        assertThat(set.find(other -> other - sought) != null, is(expected.contains(sought)));
        assertThat(set.isEmpty(), is(expected.isEmpty()));
      }
      store.commit(new ByteSink());
      assertThat(cells.contents(), is(anEmptyMap()));
    }
  }
}
