package dev.mullion.source.kafka;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.Test;

public class SkippedTimesTest {
  private static final long LAG = 50;
  private static final long START = 1_704_067_200_000L;
  private static final long NOW = 2 * START;

  @Test
  public void noSkippedEventIsLaterAndTheBoundIsNearTheCut() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Long> times =
          LongStream.range(0, 60).map(i -> START + 10 * i - random.nextLong(LAG)).boxed().toList();
      int cut = 1 + random.nextInt(59);
      int kept = random.nextInt(cut + 1);
      long skipped = Collections.max(times.subList(0, cut));

      long bound =
          SkippedTimes.latest(
              times.subList(kept, cut), kept == 0, times.subList(cut, 60), LAG, NOW);
      assertTrue("seed " + seed, skipped <= bound && bound <= skipped + 2 * LAG + 10);
    }
  }

  @Test
  public void badClocksJustAfterTheCutAreLeftOut() {
    List<Long> after = List.of(0L, START + 9_000_000, START, START + 100, START + 200);
    assertEquals(START + LAG, SkippedTimes.latest(List.of(), false, after, LAG, NOW));
  }

  @Test
  public void withNoRecordsLeftAnyTimeUpToNowMayBeMissing() {
    assertEquals(NOW, SkippedTimes.latest(List.of(), false, List.of(), LAG, NOW));
    assertEquals(MIN_TIME, SkippedTimes.latest(List.of(), true, List.of(), LAG, NOW));
  }
}
