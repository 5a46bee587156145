package dev.mullion.time;

import static dev.mullion.time.BadClocks.DISORDER;
import static dev.mullion.time.BadClocks.START;
import static dev.mullion.time.BadClocks.YEAR;
import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import dev.mullion.transforms.watermark.LiveTracker;
import java.util.List;
import org.junit.Test;

/** The lag is 5 s and max_jump is 1m. */
public class LiveTrackerTest {
  private static final long SECOND = 1_000;
  private static final long MINUTE = 60_000;

  private long now = START + 3 * YEAR;
  private LiveTracker tracker = new LiveTracker(DISORDER, LiveTracker.State.INITIAL, now);

  @Test
  public void badClocksInABacklogMakeNoGoodEventLateAcrossRestores() {
    for (int seed = 0; seed < 100; seed++) {
      tracker = new LiveTracker(DISORDER, LiveTracker.State.INITIAL, now);
      List<BadClocks.Reading> readings = BadClocks.stream(seed);
      for (int i = 0; i < readings.size(); i++) {
        BadClocks.Reading reading = readings.get(i);
        assertTrue(
            "seed " + seed + ", event " + i,
            !reading.isGood() || reading.time() >= tracker.watermark());
        tracker.observe(reading.time(), now);
        if (i % 97 == 0) {
          tracker = new LiveTracker(DISORDER, tracker.state(), now);
        }
      }
      assertEquals("seed " + seed, BadClocks.highestGood(readings), tracker.highest());
    }
  }

  @Test
  public void oneEventStampedNowMovesNothingOnAFeedThatRunsBehindAtAnyPace() {
    for (long pause : new long[] {100, SECOND, 15 * SECOND, 2 * MINUTE}) {
      tracker = new LiveTracker(DISORDER, LiveTracker.State.INITIAL, now);
      for (int i = 0; i < 200; i++) {
        arrives(now - 10 * MINUTE);
        if (i == 100) {
          arrives(now);
        }
        waits(pause);
        assertTrue("every " + pause, tracker.highest() <= now - 10 * MINUTE);
      }
      assertEquals(now - pause - 10 * MINUTE, tracker.highest());
    }
  }

  @Test
  public void aFirstEventStampedNowIsRefutedToo() {
    arrives(now);
    waits(10 * SECOND);
    arrives(now - 10 * MINUTE);
    waits(MINUTE);
    assertEquals(now - 11 * MINUTE, tracker.highest());
  }

  @Test
  public void aSparseFeedIsTrustedAtOnce() {
    arrives(now);
    for (long pause : new long[] {5 * MINUTE, 90 * MINUTE, 2 * MINUTE}) {
      waits(pause);
      arrives(now - SECOND);
      assertEquals(now - SECOND, tracker.highest());
    }
  }

  @Test
  public void oldEventsTypedByHandAreTrustedAfterFiveSeconds() {
    for (long time : new long[] {0, 30 * SECOND, 5 * MINUTE, 60 * MINUTE, YEAR}) {
      arrives(START + time);
      waits(5 * SECOND);
      assertEquals(START + time, tracker.highest());
      waits(12 * SECOND);
    }
  }

  @Test
  public void aFeedThatReallySkipsToThePresentIsBelievedAfterTwentySeconds() {
    arrives(START);
    waits(5 * SECOND);
    long present = now;
    arrives(present);
    waits(19 * SECOND);
    assertEquals(START, tracker.highest());
    waits(SECOND);
    assertEquals(present, tracker.highest());
  }

  @Test
  public void timeDoesNotSettleAJumpWhileThereIsABacklog() {
    tracker.observe(START, now);
    tracker.observe(START + 1, now + 10 * MINUTE);
    tracker.caughtUp(now);
    assertEquals(MIN_TIME, tracker.highest());
  }

  @Test
  public void theFutureIsTrustedOnlyTenTimesOverAndThenAsFarAsTheWallClock() {
    for (int i = 0; i < 9; i++) {
      arrives(now + YEAR);
    }
    waits(MINUTE);
    assertEquals(MIN_TIME, tracker.highest());
    arrives(now + YEAR - MINUTE);
    assertEquals(now, tracker.highest());
  }

  @Test
  public void aDeviceIn1970DoesNotHoldAStreamThatItBegins() {
    for (int i = 0; i < 1_100; i++) {
      tracker.observe(i % 50 == 0 ? i : START + i, now);
    }
    assertEquals(START + 1_099, tracker.highest());
  }

  @Test
  public void aSlowClockThatWasTrustedIsOutvotedByThePresent() {
    arrives(START);
    waits(MINUTE);
    for (int i = 1; i < 1_500; i++) {
      arrives(i % 10 == 0 ? START + i : now);
      waits(100);
    }
    assertEquals(now - 100, tracker.highest());
  }

  private void arrives(long time) {
    tracker.observe(time, now);
    tracker.caughtUp(now);
  }

  private void waits(long millis) {
    for (long end = now + millis; now < end; ) {
      now = Math.min(end, now + 200);
      tracker.caughtUp(now);
    }
  }
}
