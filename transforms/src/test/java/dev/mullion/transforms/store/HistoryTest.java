package dev.mullion.transforms.store;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.anEmptyMap;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.junit.Test;

public class HistoryTest {
  private final MemoryCells cells = new MemoryCells();
  private final PageStore store = new PageStore(cells);
  private final Pages pages = new Pages(store);
  private final CountingSum sum = new CountingSum();
  private final Aggregator<Long, Long, Long> aggregator =
      new Aggregator<>(sum, Event::value, VarLongCoder.of(), null);
  private History<Long, Long, Long> history = new History<>(aggregator, pages);

  @Test
  public void agreesWithASortedMapThroughSeveralLevels() {
    Random random = new Random(1);
    TreeMap<Long, Long> twin = new TreeMap<>();
    long start = 0;
    long now = 0;
    for (int step = 0; step < 30_000; step++) {
      now += random.nextInt(4);
      long place = random.nextInt(4) == 0 ? random.nextLong(start, now + 1) : now;
      add(place, step);
      twin.merge(place, (long) step, Long::sum);
      if (step % 20 == 0) {
        long from = random.nextLong(start - 5, now + 1);
        long to = random.nextLong(from, now + 5);
        assertThat(history.read(from, to).value(), is(sumOf(twin, from, to)));
        assertThat(history.slide(0, now - 3_000, now).value(), is(sumOf(twin, now - 3_000, now)));
        assertThat(history.firstFrom(from), is(orNone(twin.ceilingKey(from))));
        assertThat(history.lastBefore(to), is(orNone(twin.lowerKey(to))));
      }
      if (random.nextInt(3_000) == 0) {
        start = random.nextLong(start, now + 1);
        history.forgetBefore(start);
        twin.headMap(start).clear();
      }
      if (random.nextInt(200) == 0) {
        reload();
      }
    }
    history.clear();
    reload();
    assertThat(cells.contents(), is(anEmptyMap()));
  }

  @Test
  public void aSlidingRangeCostsAFewMergesAStepHoweverLong() {
    for (long now = 0; now < 100_000; now++) {
      add(now, 1);
      assertThat(history.slide(0, now - 50_000, now + 1).value(), is(Math.min(now, 50_000) + 1));
    }
    assertThat(sum.merges / 100_000, lessThan(6L));
  }

  @Test
  public void aRangeThatStepsBackDoesNotPayForALongFront() {
    for (long now = 0; now < 5_000; now++) {
      add(now, 1);
      history.slide(0, now - 1_000, now + 1);
    }
    // The newest leaves get their summaries when first read, which is no cost of the front.
    history.read(3_990, 4_990);
    long before = sum.merges;
    assertThat(history.slide(0, 3_990, 4_990).value(), is(1_000L));
    assertThat(sum.merges - before, lessThan(4L * TreeNode.CAPACITY));
  }

  @Test
  public void anAccumulatorMayBeNull() {
    Aggregator<Long, Long, Long> nullWhenEmpty =
        new Aggregator<>(
            new CountingSum() {
              @Override
              public Long createAccumulator() {
                return null;
              }

              @Override
              public Long addInput(Long total, Long value) {
                return total == null ? value : total + value;
              }

              @Override
              public Long mergeAccumulators(Iterable<Long> totals) {
                Long merged = null;
                for (Long total : totals) {
                  merged = total == null ? merged : addInput(merged, total);
                }
                return merged;
              }
            },
            Event::value,
            NullableCoder.of(VarLongCoder.of()),
            null);
    history = new History<>(nullWhenEmpty, pages);
    for (long now = 0; now < 100; now++) {
      add(now, 1);
      assertThat(history.slide(0, now - 9, now + 1).value(), is(Math.min(now + 1, 10)));
    }
  }

  @Test
  public void theMiddleOfALongRangeLeavesMemoryAndStillTakesEvents() {
    Random random = new Random(3);
    int range = 50_000;
    long[] values = new long[3 * range];
    long expected = 0;
    for (int now = 0; now < values.length; now++) {
      int place = now > range && random.nextInt(2_000) == 0 ? now - random.nextInt(range) : now;
      add(place, now);
      values[place] += now;
      expected += now - (now >= range ? values[now - range] : 0);
      assertThat(history.slide(0, now - range + 1, now + 1).value(), is(expected));
      history.forgetBefore(now - range + 1);
      if (random.nextInt(300) == 0) {
        store.commit(new ByteSink());
      }
    }
    store.commit(new ByteSink());
    long whileSliding = store.weight();
    history.visitMarksFrom(0, (place, mark) -> {});

    assertThat(whileSliding, lessThan(store.weight() / 2));
    history.clear();
    reload();
    assertThat(cells.contents(), is(anEmptyMap()));
  }

  @Test
  public void aColdEventOutOfOrderCostsALogarithm() {
    Random random = new Random(2);
    for (long now = 0; now < 100_000; now++) {
      add(2 * now, 1);
    }
    history.read(0, 200_000);
    for (int i = 0; i < 200; i++) {
      reload();
      long merges = sum.merges;
      long accesses = cells.accesses();
      long place = random.nextLong(100_000, 200_000);
      add(place, 1);
      history.slide(0, place - 100_000, place + 1);
      reload();
      assertThat(sum.merges - merges, lessThan(800L));
      // Four levels, on the way to the event and to both ends of the range, read and written.
      assertThat(cells.accesses() - accesses, lessThan(40L));
    }
    assertThat(cells.largestCell(), lessThan(1_000));
  }

  @Test
  public void forgettingFreesPages() {
    for (long now = 0; now < 50_000; now++) {
      add(now, 1);
      history.forgetBefore(now - 2_000);
      if (now % 100 == 0) {
        reload();
      }
    }
    assertThat(cells.contents().size(), lessThan(2_000 / TreeNode.CAPACITY + 10));
  }

  private void add(long place, long value) {
    history.add(place, place, Event.live(value, place, Position.NONE), Aggregator.NO_MARK);
  }

  private void reload() {
    ByteSink out = new ByteSink();
    store.commit(out);
    history.write(out);
    history = new History<>(aggregator, pages);
    history.read(new ByteSource(out.take()));
  }

  private static long sumOf(SortedMap<Long, Long> twin, long from, long to) {
    return twin.subMap(from, to).values().stream().mapToLong(Long::longValue).sum();
  }

  private static long orNone(Long place) {
    return place == null ? History.NONE : place;
  }

  private static class CountingSum extends CombineFn<Long, Long, Long> {
    long merges;

    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long addInput(Long total, Long value) {
      return total + value;
    }

    @Override
    public Long mergeAccumulators(Iterable<Long> totals) {
      merges++;
      long merged = 0;
      for (long total : totals) {
        merged += total;
      }
      return merged;
    }

    @Override
    public Long extractOutput(Long total) {
      return total;
    }
  }
}
