package dev.mullion.transforms.runner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThanOrEqualTo;

import dev.mullion.transforms.event.Event;
import java.util.Random;
import java.util.TreeSet;
import org.junit.Test;

public class TimerLadderTest {
  private final TreeSet<Long> timers = new TreeSet<>();
  private long found = Event.MIN_TIME;

  @Test
  public void findsEveryWatermarkExactlyInARoundForEachDigit() {
    Random random = new Random(1);
    extend(TimerLadder.UNSET);
    for (long watermark = -5_000; watermark < Event.MAX_TIME; ) {
      assertThat(roundsToFind(watermark), lessThanOrEqualTo(11));
      assertThat(found, is(watermark));
      assertThat(timers.size(), lessThanOrEqualTo(11 * 31));
      watermark += 1 + random.nextLong(1L << random.nextInt(50));
    }
    roundsToFind(Event.MAX_TIME);
    assertThat(found, is(Event.MAX_TIME));
  }

  private int roundsToFind(long watermark) {
    int rounds = 0;
    for (; !timers.headSet(watermark).isEmpty(); rounds++) {
      long before = found;
      found = timers.headSet(watermark).last() + 1;
      timers.headSet(watermark).clear();
      extend(before);
    }
    return rounds;
  }

  private void extend(long lastRound) {
    TimerLadder.extend(
        lastRound, found, time -> assertThat("a new timer at " + time, timers.add(time), is(true)));
  }
}
