package dev.mullion.source.kafka;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static dev.mullion.transforms.watermark.TopicWatermark.NEVER;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import dev.mullion.time.Disorder;
import dev.mullion.transforms.watermark.Partition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.junit.Test;

/** Two partitions with no lag, of which the first gives an event each second. */
public class TopicClocksTest {
  private static final long MINUTE = 60_000;
  private static final long IN_2000 = 946_684_800_000L;

  private final Map<Integer, Long> ends = new HashMap<>(Map.of(0, 0L, 1, 0L));
  private long now = 1_704_067_200_000L;
  private long behind;
  private TopicWatermark topic = idleAfter(MINUTE);

  @Test
  public void aPartitionThatTurnsLateStopsHoldingEvenIfNoneIsEverIdle() {
    for (long idle : new long[] {MINUTE, NEVER}) {
      topic = idleAfter(idle);
      run(30, time -> time);
      long last = now;
      run(50, time -> time - 120 * MINUTE);
      assertThat(topic.watermark(), is(last));
      run(20, time -> time - 120 * MINUTE);
      assertThat(topic.watermark(), is(now));
    }
  }

  @Test
  public void aLatePartitionTooBusyEverToBeCaughtUpStopsHoldingToo() {
    run(30, time -> time);
    ends.merge(1, 1L, Long::sum);
    run(90, time -> IN_2000);
    assertThat(topic.watermark(), greaterThan(now - 5_000));
  }

  @Test
  public void aPartitionThatWasAlwaysIn2000StopsHolding() {
    run(80, time -> IN_2000 + time % 100_000_000);
    assertThat(topic.watermark(), is(now));
  }

  @Test
  public void aPartitionThatIsMerelyDaysBehindHolds() {
    run(200, time -> time - 5_000 * MINUTE);
    assertThat(topic.watermark(), is(now - 5_000 * MINUTE));
    assertThat(topic.holder(), is(1));
  }

  @Test
  public void recordsBehindAnOpenTransactionHoldHoweverLongItTakes() {
    run(30, time -> time);
    long last = now;
    ends.merge(1, 20L, Long::sum);
    run(600, time -> NEVER);
    assertThat(topic.watermark(), is(last));
    assertThat(topic.holder(), is(1));
  }

  @Test
  public void oneEventStampedNowInAQuietPartitionIsNotTrustedWhileTheOthersRunBehind() {
    behind = 10 * MINUTE;
    run(30, time -> time - behind);
    run(1, time -> time);
    run(90, time -> NEVER);
    assertThat(topic.watermark(), is(now - behind));

    long last = now;
    for (; now < last + 3 * MINUTE; now += 1_000) {
      survey();
    }
    assertThat(topic.watermark(), lessThan(last - behind + 1));
  }

  /**
   * Lets seconds pass, in which the second partition gives {@code other} of the time, or nothing.
   */
  private void run(int seconds, LongUnaryOperator other) {
    for (int i = 0; i < seconds; i++) {
      now += 1_000;
      arrives(0, now - behind);
      if (other.applyAsLong(now) != NEVER) {
        arrives(1, other.applyAsLong(now));
      }
      topic.advance();
      survey();
    }
  }

  private void arrives(int partition, long time) {
    ends.merge(partition, 1L, Long::sum);
    topic.event(partition, time, now);
    topic.readUpTo(partition, topic.next(partition) + 1);
  }

  private void survey() {
    topic.asking(now);
    topic.surveyed(Map.copyOf(ends), Map.of(), now);
  }

  private TopicWatermark idleAfter(long idle) {
    var rules = new TopicWatermark.Rules(new Disorder(0, MINUTE), idle, NEVER);
    TopicWatermark fresh = new TopicWatermark(rules, MIN_TIME, now);
    ends.forEach((number, end) -> fresh.add(number, Partition.Saved.unread(end, true), now));
    return fresh;
  }
}
