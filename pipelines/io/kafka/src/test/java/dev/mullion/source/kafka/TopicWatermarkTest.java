package dev.mullion.source.kafka;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static dev.mullion.transforms.watermark.TopicWatermark.NEVER;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.mullion.time.Disorder;
import dev.mullion.transforms.watermark.Partition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.HashMap;
import java.util.Map;
import org.junit.Test;

/** The lag is 5 and partitions are idle after 60. The wall clock starts at 10,000. */
public class TopicWatermarkTest {
  private final Map<Integer, Long> ends = new HashMap<>(Map.of(0, 0L, 1, 0L));
  private long now = 10_000;
  private TopicWatermark topic = twoPartitions(60, NEVER);

  @Test
  public void theLowestPartitionHoldsTheWatermark() {
    arrives(0, 100);
    arrives(1, 120);
    survey();

    assertThat(topic.watermark(), is(95L));
    assertThat(topic.holder(), is(0));
  }

  @Test
  public void aPartitionThatNeverHadARecordHoldsNothingBackEvenIfNoneIsEverIdle() {
    topic = twoPartitions(NEVER, NEVER);
    arrives(0, 100);
    assertThat(topic.watermark(), is(MIN_TIME));

    survey();
    assertThat(topic.watermark(), is(95L));
  }

  @Test
  public void aBacklogHoldsTheWatermarkHoweverLongItGoesUnread() {
    ends.put(1, 500L);
    arrives(0, 100);
    survey();
    now += 1_000;
    survey();

    assertThat(topic.watermark(), is(MIN_TIME));
    assertThat(topic.holder(), is(1));
  }

  @Test
  public void aPausedPartitionHoldsTheWatermarkAndNeverTurnsIdle() {
    arrives(0, 100);
    arrives(1, 120);
    ends.put(1, 500L);
    for (int time = 101; time < 1_000; time++) {
      now++;
      topic.paused(1, now);
      arrives(0, time);
      survey();
    }
    assertThat(topic.watermark(), is(115L));
    topic.readUpTo(1, 500);
    survey();
    assertThat(topic.watermark(), is(115L));
  }

  @Test
  public void eventsReadAfterASurveyWasAskedForDoNotCountInIt() {
    arrives(0, 100);
    topic.asking(now);
    Map<Integer, Long> answer = Map.copyOf(ends);
    arrives(0, 150);
    topic.surveyed(answer, Map.of(), now);

    assertThat(topic.watermark(), is(95L));
  }

  @Test
  public void aSilentPartitionStopsHoldingAfterIdle() {
    arrives(1, 100);
    for (int time = 101; time < 160; time++) {
      now++;
      arrives(0, time);
      survey();
    }
    assertThat(topic.watermark(), is(95L));

    now++;
    survey();
    assertThat(topic.watermark(), is(154L));
  }

  @Test
  public void silenceAloneNeverPassesTheHighestTime() {
    arrives(0, 100);
    arrives(1, 120);
    survey();
    now += 5_000;
    survey();

    assertThat(topic.watermark(), is(115L));
    assertThat(topic.holder(), is(-1));
  }

  @Test
  public void afterAPauseOfTheWholeTopicTheFirstPartitionBackMakesNoOtherLate() {
    arrives(0, 100);
    arrives(1, 100);
    survey();
    now += 5_000;
    survey();

    arrives(0, 4_000);
    survey();
    now += 59;
    survey();
    assertThat(topic.watermark(), is(95L));
  }

  @Test
  public void aDeadPartitionDoesNotStallASparseTopic() {
    arrives(1, 100);
    survey();
    for (int i = 1; i <= 4; i++) {
      now += 40;
      arrives(0, 100 + i * 40);
      survey();
    }

    assertThat(topic.watermark(), is(255L));
  }

  @Test
  public void quietFollowsTheClockOnlyWhileTheWholeTopicIsSilent() {
    topic = twoPartitions(60, 100);
    arrives(0, 100);
    survey();
    now += 99;
    ends.put(7, 1L);
    survey();
    now += 99;
    survey();
    assertThat(topic.watermark(), is(95L));

    now += 1;
    survey();
    assertThat(topic.watermark(), is(now - 5));
  }

  @Test
  public void aReaderWithOnlyIdlePartitionsFollowsTheOtherReaders() {
    survey();
    assertThat(topic.needsOtherHeads(), is(true));

    topic.asking(now);
    topic.surveyed(Map.copyOf(ends), Map.of(7, new TopicWatermark.Head(705, 700, 2)), now);
    assertThat(topic.watermark(), is(700L));
  }

  @Test
  public void aTransactionMarkerAtTheEndIsNoBacklog() {
    arrives(0, 100);
    ends.put(1, 1L);
    topic.readUpTo(1, 1);
    survey();

    assertThat(topic.watermark(), is(95L));
  }

  @Test
  public void aRestoredWatermarkDoesNotFallBackForANewPartition() {
    arrives(0, 100);
    survey();
    SavedOffsets saved =
        SavedOffsets.parse(
            new SavedOffsets("t", null, topic.watermark(), topic.save(), null, null).toJson());

    topic = new TopicWatermark(rules(60, NEVER), saved.watermark(), now);
    saved.partitions().forEach((number, partition) -> topic.add(number, partition, now));
    topic.add(2, Partition.Saved.unread(0, true), now);
    arrives(2, 50);
    survey();

    assertThat(topic.watermark(), is(95L));
    assertThat(topic.next(0), is(1L));
  }

  private void arrives(int partition, long time) {
    long offset = ends.merge(partition, 1L, Long::sum) - 1;
    topic.event(partition, time, now);
    topic.readUpTo(partition, offset + 1);
    topic.advance();
  }

  private void survey() {
    topic.asking(now);
    topic.surveyed(Map.copyOf(ends), Map.of(), now);
  }

  private TopicWatermark twoPartitions(long idle, long quiet) {
    TopicWatermark fresh = new TopicWatermark(rules(idle, quiet), MIN_TIME, now);
    fresh.add(0, Partition.Saved.unread(0, true), now);
    fresh.add(1, Partition.Saved.unread(0, true), now);
    return fresh;
  }

  private static TopicWatermark.Rules rules(long idle, long quiet) {
    return new TopicWatermark.Rules(new Disorder(5, Disorder.ANY_JUMP), idle, quiet);
  }
}
