package dev.mullion.kafkaio;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.sameInstance;
import static org.junit.Assert.assertThrows;

import dev.mullion.kafkaio.OffsetSurveyor.Answer;
import dev.mullion.kafkaio.OffsetSurveyor.Question;
import dev.mullion.transforms.watermark.ClockLimits;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.io.kafka.KafkaTimestampType;
import org.apache.beam.sdk.io.kafka.TimestampPolicy;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Test;

/** The lag is a second and idle a minute. The other partition's watermark is an hour past ours. */
public class PartitionPolicyTest {
  private static final long START = 1_704_067_200_000L;
  private static final long OTHER = START + 3_600_000;

  private record Limits(long lagMillis, long maxJumpMillis) implements ClockLimits {}

  private long now = START + 86_400_000;
  private long end;
  private long position;
  private long firstRecordFromPosition = -1;
  private long readableEnd = -1;
  private RuntimeException failure;
  private PartitionPolicy<byte[], byte[]> policy = restoredAt(MIN_TIME);

  @Test
  public void anEmptyPartitionFollowsTheOthersAtOnce() {
    assertThat(after(2), is(OTHER));
  }

  @Test
  public void aPartitionHoldsUntilItHasBeenSilentForIdle() {
    give(START, START + 5_000);
    assertThat(after(50), is(START + 4_000));
    assertThat(after(20), is(OTHER));
  }

  @Test
  public void unreadRecordsHoldHoweverLongTheyTake() {
    end = 10;
    firstRecordFromPosition = 0;
    assertThat(after(600), is(MIN_TIME));
  }

  @Test
  public void aBadClockDoesNotMoveTheWatermark() {
    give(START, START + 1_000);
    after(10);
    give(now + 365 * 86_400_000L, START + 2_000);
    assertThat(after(30), is(START + 1_000));
  }

  @Test
  public void aMarkerIsNoBacklogButAnOpenTransactionIs() {
    give(START, START + 5_000);
    after(10);
    readableEnd = end;
    end += 3;
    assertThat(after(600), is(START + 4_000));
    readableEnd = ++end;
    // The whole topic had stood still, so the partition gets one more idle.
    assertThat(after(62), is(OTHER));
  }

  @Test
  public void aReadThatResumesAtTheEndGoesOnFromItsWatermarkAndTurnsIdle() {
    end = position = 500;
    policy = restoredAt(START);
    assertThat(after(50), is(START));
    assertThat(after(20), is(OTHER));
  }

  @Test
  public void recordsThatComeAgainAreUnreadAgain() {
    give(START, START + 1, START + 2);
    position = 0;
    give(START);
    firstRecordFromPosition = 1;
    assertThat(after(600), is(not(OTHER)));
  }

  @Test
  public void nothingIsIdleWhileTheBrokersAreAwayAndARefusalFailsTheRead() {
    failure = new TimeoutException("away");
    assertThat(after(600), is(MIN_TIME));
    failure = new TopicAuthorizationException("not yours");
    assertThrows(KafkaException.class, () -> after(2));
  }

  @Test
  public void aPolicyGoesOnOnlyIfNobodyElseHasMovedItsWatermark() {
    var factory =
        SerializableUtils.clone(
            watermarksOf(KafkaIO.readBytes().withBootstrapServers("127.0.0.1:1").withTopic("t")));
    TopicPartition partition = new TopicPartition("t", 0);
    var first = factory.createTimestampPolicy(partition, Optional.of(Instant.ofEpochMilli(START)));
    assertThat(
        factory.createTimestampPolicy(partition, Optional.of(Instant.ofEpochMilli(START))),
        sameInstance(first));
    assertThat(
        factory.createTimestampPolicy(partition, Optional.of(Instant.ofEpochMilli(OTHER))),
        not(sameInstance(first)));
  }

  @Test
  public void aReadThatIsNotReadyIsRefusedWithTheFix() {
    var bare = KafkaIO.readBytes();
    var withBrokers = bare.withBootstrapServers("127.0.0.1:1");
    assertRefused("withBootstrapServers", () -> watermarksOf(bare));
    assertRefused("withTopic", () -> watermarksOf(withBrokers));
    assertRefused(
        "withKeyDeserializer",
        () ->
            watermarksOf(
                KafkaIO.<byte[], byte[]>read().withBootstrapServers("127.0.0.1:1").withTopic("t")));
    assertRefused(
        "withIdle must be at least 1 ms, but is 0 ms",
        () -> watermarksOf(withBrokers.withTopic("t")).withIdle(Duration.ZERO));
  }

  private static void assertRefused(String fix, Runnable use) {
    assertThat(
        assertThrows(IllegalArgumentException.class, use::run).getMessage(), containsString(fix));
  }

  private static KafkaWatermarks<byte[], byte[]> watermarksOf(KafkaIO.Read<byte[], byte[]> read) {
    return KafkaWatermarks.of(
        read, record -> Instant.ofEpochMilli(record.getTimestamp()), Duration.ZERO);
  }

  private PartitionPolicy<byte[], byte[]> restoredAt(long watermark) {
    return new PartitionPolicy<>(
        0,
        new TopicWatermark.Rules(new Limits(1_000, 60_000), 60_000, TopicWatermark.NEVER),
        watermark,
        record -> Instant.ofEpochMilli(record.getTimestamp()),
        this::answer,
        () -> now);
  }

  private CompletableFuture<Answer> answer(Question question) {
    if (failure != null) {
      return failedFuture(failure);
    }
    long from = question.stuckAt().orElse(0);
    TopicView.Next next;
    if (from < position) {
      next = new TopicView.Next(from, true);
    } else if (firstRecordFromPosition >= 0) {
      next = new TopicView.Next(firstRecordFromPosition, true);
    } else {
      next = new TopicView.Next(readableEnd < 0 ? end : readableEnd, false);
    }
    return completedFuture(
        new Answer(
            Map.of(0, 0L, 1, 0L),
            Map.of(0, end, 1, 9L),
            question.wantsHeads()
                ? Map.of(1, new TopicWatermark.Head(OTHER + 1_000, OTHER, 9))
                : Map.of(),
            question.stuckAt().isPresent() ? Map.of(0, next) : Map.of()));
  }

  private void give(long... times) {
    for (long time : times) {
      var record =
          new KafkaRecord<>(
              "t",
              0,
              position++,
              time,
              KafkaTimestampType.CREATE_TIME,
              null,
              new byte[0],
              new byte[0]);
      end = Math.max(end, position);
      assertThat(policy.getTimestampForRecord(context(), record).getMillis(), is(time));
    }
  }

  /** The watermark after some seconds, in which KafkaIO asks for it ten times each. */
  private long after(int seconds) {
    for (int i = 0; i < 10 * seconds; i++) {
      now += 100;
      policy.getWatermark(context());
    }
    return policy.lastGiven();
  }

  private TimestampPolicy.PartitionContext context() {
    return new TimestampPolicy.PartitionContext() {
      @Override
      public long getMessageBacklog() {
        return end - position;
      }

      @Override
      public Instant getBacklogCheckTime() {
        return Instant.ofEpochMilli(now);
      }
    };
  }
}
