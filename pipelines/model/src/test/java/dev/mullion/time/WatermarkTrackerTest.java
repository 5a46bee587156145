package dev.mullion.time;

import static dev.mullion.transforms.event.Event.MAX_TIME;
import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.Test;

public class WatermarkTrackerTest {
  private static final Disorder LAG_5_JUMP_60 = new Disorder(5, 60);

  private final WatermarkTracker tracker = new WatermarkTracker(LAG_5_JUMP_60);

  @Test
  public void oneFastClockMovesNothing() {
    assertArrayEquals(new long[] {MIN_TIME, 95, 96, 96, 97}, seenBy(100, 101, 900, 102, 90));
  }

  @Test
  public void aJumpOfExactlyTheLimitIsTrusted() {
    seenBy(100, 160, 221);
    assertEquals(160, tracker.highest());
  }

  @Test
  public void tenJumpsInARowMoveToTheLowest() {
    seenBy(100, 101, 909, 908, 907, 900, 901, 902, 903, 904, 905);
    assertEquals(101, tracker.highest());
    assertArrayEquals(new long[] {96, 895}, seenBy(906, 0));
  }

  @Test
  public void anyOtherEventEndsARunOfJumps() {
    seenBy(100, 101, 900, 901, 902, 903, 904, 905, 906, 907, 908, 3, 909);
    assertEquals(101, tracker.highest());
  }

  @Test
  public void aBadFirstClockIsNeverTrusted() {
    seenBy(9_000, 100, 101, 102, 103, 104, 105, 106, 107);
    assertEquals(MIN_TIME, tracker.watermark());
    seenBy(108);
    assertEquals(100, tracker.highest());
  }

  @Test
  public void withoutALimitEveryTimeIsTrustedAtBothEndsOfTime() {
    var trusting = new WatermarkTracker(new Disorder(5, Disorder.ANY_JUMP));
    trusting.observe(MIN_TIME + 1);
    assertEquals(MIN_TIME, trusting.observe(MAX_TIME));
    assertEquals(MAX_TIME - 5, trusting.watermark());
  }

  @Test
  public void aLiveSourceStopsAtTheWallClockAndTrustsOneJumpThatNothingRefutes() {
    seenBy(100, 101);
    tracker.observeLive(900, 1_000, upcoming(102));
    assertEquals(102, tracker.highest());
    tracker.observeLive(900, 1_000, upcoming());
    assertEquals(900, tracker.highest());
    tracker.observeLive(950, 920, upcoming());
    assertEquals(920, tracker.highest());
  }

  @Test
  public void runsOfBadClocksMakeNoGoodEventLateAcrossRestores() {
    for (int seed = 0; seed < 100; seed++) {
      List<BadClocks.Reading> readings = BadClocks.stream(seed);
      Upcoming next = upcoming(readings.stream().mapToLong(BadClocks.Reading::time).toArray());
      var replay = new WatermarkTracker(BadClocks.DISORDER);
      for (BadClocks.Reading reading : readings) {
        long seen = replay.observe(next.take(), next);
        assertTrue("seed " + seed, !reading.isGood() || reading.time() >= seen);
        replay = new WatermarkTracker(BadClocks.DISORDER, replay.state());
      }
      assertEquals("seed " + seed, BadClocks.highestGood(readings), replay.highest());
    }
  }

  @Test
  public void aRunThatIsLongerThanItsClocksErrorIsFoundOutToo() {
    for (int from : new int[] {0, 200}) {
      long[] times =
          LongStream.range(0, 1_500)
              .map(i -> i >= from && i < from + 1_000 ? i + 600 : i)
              .toArray();
      long[] seen = replay(times);
      assertTrue(IntStream.range(0, times.length).allMatch(i -> times[i] >= seen[i]));
      assertEquals(1_493, seen[1_499]);
    }
  }

  @Test
  public void stragglersAreStillLateAtTheStartAndAfterAPause() {
    assertArrayEquals(new long[] {MIN_TIME, 895, 896, 897, 897}, replay(900, 901, 902, 100, 903));
    long[] seen = replay(100, 101, 900, 901, 902, 903, 904, 905, 906, 907, 908, 909, 930, 910, 50);
    assertArrayEquals(new long[] {895, 925, 925}, Arrays.copyOfRange(seen, 12, 15));
  }

  @Test
  public void aRestoredTrackerAnswersAlikeAndNeverOvertakesTheNextEvent() {
    Random random = new Random(3);
    WatermarkTracker.State state = WatermarkTracker.State.INITIAL;
    for (int i = 0; i < 5_000; i++) {
      long time = i * 10L + i / 100 * 500L + random.nextInt(200);
      var restored = new WatermarkTracker(LAG_5_JUMP_60, state);
      long announced = restored.watermark();
      long seen = restored.observe(time);
      assertEquals(tracker.observe(time), seen);
      assertTrue(announced <= seen && seen <= restored.watermark());
      state = restored.state();
    }
  }

  private static long[] replay(long... times) {
    var replay = new WatermarkTracker(LAG_5_JUMP_60);
    Upcoming next = upcoming(times);
    return Arrays.stream(times).map(time -> replay.observe(next.take(), next)).toArray();
  }

  private static Upcoming upcoming(long... times) {
    Upcoming next = new Upcoming();
    Arrays.stream(times).forEach(next::add);
    return next;
  }

  private long[] seenBy(long... times) {
    return Arrays.stream(times).map(tracker::observe).toArray();
  }
}
