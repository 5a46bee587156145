package dev.mullion.transforms.engine;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.Assert.assertThrows;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

public class MemoryBudgetTest {
  private static final long LIMIT = 80_000;

  private final MemoryBudget budget = new MemoryBudget(LIMIT);

  @Test
  public void shardsThatAreCalledInTurnAllKeepAPart() {
    List<Holder> shards = holders(10);
    for (int round = 0; round < 50; round++) {
      for (Holder shard : shards) {
        shard.call(1_000);
        assertThat(budget.used(), lessThanOrEqualTo(LIMIT));
      }
    }
    assertThat(shards.stream().mapToLong(shard -> shard.bytes).sum(), is(budget.used()));
    shards.forEach(shard -> assertThat(shard.bytes, greaterThan(LIMIT / 20)));
  }

  @Test
  public void aSmallStepGetsItsPartFromOneThatCameFirst() {
    Holder large = new Holder();
    Holder small = new Holder();
    large.call(10 * LIMIT);
    small.call(5_000);
    large.call(10 * LIMIT);

    assertThat(small.bytes, is(5_000L));
    assertThat(large.bytes, allOf(greaterThan(LIMIT / 2), lessThan(LIMIT - 5_000)));
  }

  @Test
  public void aShardThatHasFallenSilentGivesUpEverything() {
    Holder silent = new Holder();
    Holder active = new Holder();
    silent.call(LIMIT / 4);
    for (int i = 0; i < 200; i++) {
      active.call(1_000);
    }
    assertThat(silent.bytes, is(0L));

    silent.call(100);
    assertThat(budget.used(), is(active.bytes + 100));
  }

  @Test
  public void workTakesUpToHalfFromTheCacheAndIsThenToldToShrink() {
    Holder cached = new Holder();
    cached.call(LIMIT);
    MemoryBudget.Lease work = budget.lease();

    assertThat(work.resize(LIMIT / 3), greaterThanOrEqualTo(LIMIT / 3));
    assertThat(budget.used(), is(LIMIT));
    assertThat(work.resize(LIMIT), is(LIMIT / 2));
    assertThat(cached.bytes, is(LIMIT / 2));

    work.close();
    assertThat(budget.used(), is(LIMIT / 2));
  }

  @Test
  public void threadsShareItAndNoneIsTrimmedWhileItWorks() {
    List<List<Holder>> slots = Stream.generate(() -> holders(8)).limit(4).toList();
    IntStream.range(0, slots.size())
        .mapToObj(
            slot ->
                CompletableFuture.runAsync(
                    () ->
                        new Random(slot)
                            .ints(20_000, 0, 8)
                            .forEach(shard -> slots.get(slot).get(shard).call(300L * shard)),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    long held = slots.stream().flatMap(List::stream).mapToLong(shard -> shard.bytes).sum();
    assertThat(held, allOf(is(budget.used()), lessThanOrEqualTo(LIMIT)));
  }

  @Test
  public void theLimitIsAQuarterOfTheHeapUnlessItIsStated() {
    assertThat(MemoryBudget.limitOf(null, 400L << 20), is(100L << 20));
    assertThat(MemoryBudget.limitOf("7", 400L << 20), is(7L << 20));
    for (String bad : List.of("0", "-1", "401", "1g", "")) {
      assertThat(
          assertThrows(IllegalArgumentException.class, () -> MemoryBudget.limitOf(bad, 400L << 20))
              .getMessage(),
          containsString("(" + bad + ") must be a whole number from 1 to the heap's 400"));
    }
  }

  private List<Holder> holders(int count) {
    return Stream.generate(Holder::new).limit(count).toList();
  }

  private final class Holder {
    private final MemoryBudget.Lease lease = budget.lease(this::trimTo);
    private volatile boolean working;
    private long bytes;

    void call(long growth) {
      lease.resume();
      working = true;
      bytes += growth;
      working = false;
      lease.rest(bytes);
    }

    private long trimTo(long most) {
      assertThat(working, is(false));
      bytes = most;
      return bytes;
    }
  }
}
