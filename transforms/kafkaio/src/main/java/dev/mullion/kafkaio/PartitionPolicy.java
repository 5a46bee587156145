package dev.mullion.kafkaio;

import dev.mullion.kafkaio.OffsetSurveyor.Answer;
import dev.mullion.kafkaio.OffsetSurveyor.Question;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.watermark.LiveTracker;
import dev.mullion.transforms.watermark.Partition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.io.kafka.TimestampPolicy;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One partition under the rules, as if it had a job's reader to itself. What is left to do here is
 * to learn how far it has been read, which KafkaIO says only by giving records.
 */
final class PartitionPolicy<K, V> extends TimestampPolicy<K, V> {
  /** KafkaIO's backlog goes by an end offset that may be a second or so older than it says. */
  private static final long BACKLOG_AGE_MILLIS = 3_000;

  private static final long NONE = -1;

  private final int number;
  private final TopicWatermark.Rules rules;
  private final SerializableFunction<KafkaRecord<K, V>, Instant> time;
  private final Function<Question, CompletableFuture<Answer>> surveyor;
  private final LongSupplier wallClock;

  private TopicWatermark topic;
  private long clock;
  private long lastOffset = NONE;
  private @Nullable CompletableFuture<Answer> survey;
  private long surveyDueAt;
  private long nextWhenAsked = NONE;

  /** An offset that is known to hold a record, which KafkaIO has only yet to give. */
  private long recordAt = NONE;

  private long end = NONE;
  private long endSeenAt;
  private long readByBacklog;

  PartitionPolicy(
      int number,
      TopicWatermark.Rules rules,
      long restored,
      SerializableFunction<KafkaRecord<K, V>, Instant> time,
      Function<Question, CompletableFuture<Answer>> surveyor,
      LongSupplier wallClock) {
    this.number = number;
    this.rules = rules;
    this.time = time;
    this.surveyor = surveyor;
    this.wallClock = wallClock;
    this.clock = wallClock.getAsLong();
    this.topic = startingAt(restored);
  }

  /** KafkaIO's checkpoint keeps only the watermark, from which the highest time follows. */
  private TopicWatermark startingAt(long watermark) {
    LiveTracker.State times =
        watermark <= Event.MIN_TIME
            ? LiveTracker.State.INITIAL
            : new LiveTracker.State(watermark + rules.disorder().lagMillis(), List.of());
    TopicWatermark fresh = new TopicWatermark(rules, Math.max(watermark, Event.MIN_TIME), clock);
    fresh.add(number, new Partition.Saved(0, /* blank= */ false, times, null), clock);
    return fresh;
  }

  synchronized long lastGiven() {
    return topic.watermark();
  }

  @Override
  public synchronized Instant getTimestampForRecord(
      PartitionContext context, KafkaRecord<K, V> record) {
    Instant timestamp = time.apply(record);
    clock = Math.max(clock, wallClock.getAsLong());
    if (record.getOffset() <= lastOffset) {
      // The runner is trying a bundle again, so less has been read than was thought.
      topic = startingAt(topic.watermark());
      survey = null;
      readByBacklog = 0;
    }
    lastOffset = record.getOffset();
    topic.event(number, timestamp.getMillis(), clock);
    topic.readUpTo(number, lastOffset + 1);
    return timestamp;
  }

  @Override
  public synchronized Instant getWatermark(PartitionContext context) {
    clock = Math.max(clock, wallClock.getAsLong());
    followBacklog(context);
    topic.advance();
    if (survey != null && survey.isDone()) {
      take(survey);
      survey = null;
      surveyDueAt = clock + TopicWatermark.SURVEY_EVERY_MILLIS;
    } else if (survey == null && clock >= surveyDueAt) {
      topic.asking(clock);
      survey = surveyor.apply(new Question(number, topic.needsOtherHeads(), stuckAt()));
    }
    return Instant.ofEpochMilli(topic.watermark());
  }

  /**
   * A read that begins or resumes at a partition's end gives no record to show it. But it has got
   * at least as far as an earlier end less its backlog. That is believed one call later, since the
   * backlog may already leave out the record that comes next.
   */
  private void followBacklog(PartitionContext context) {
    topic.readUpTo(number, readByBacklog);
    if (end != NONE
        && context.getMessageBacklog() >= 0
        && context.getBacklogCheckTime().getMillis() - endSeenAt >= BACKLOG_AGE_MILLIS) {
      readByBacklog = end - context.getMessageBacklog();
      end = NONE;
    }
  }

  /** A transaction's marker is no record, and so stays in KafkaIO's backlog for ever. */
  private OptionalLong stuckAt() {
    long next = topic.next(number);
    boolean stuck = next == nextWhenAsked && next != recordAt && topic.unread(number) > 0;
    nextWhenAsked = next;
    return stuck ? OptionalLong.of(next) : OptionalLong.empty();
  }

  private void take(CompletableFuture<Answer> done) {
    Answer answer;
    try {
      answer = done.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RetriableException) {
        return; // While no broker answers, nothing is idle.
      }
      throw new KafkaException("cannot look at the partitions to make their watermark", e);
    }
    long beginning = answer.beginnings().getOrDefault(number, 0L);
    long newEnd = answer.ends().getOrDefault(number, TopicWatermark.NEVER);
    topic.readUpTo(number, beginning);
    if (newEnd == beginning) {
      topic.foundEmpty(number);
    }
    TopicView.Next next = answer.nextRecords().get(number);
    if (next != null) {
      topic.readUpTo(number, next.offset());
      recordAt = next.isRecord() ? next.offset() : NONE;
    }
    if (end == NONE) {
      end = newEnd;
      endSeenAt = clock;
    }
    topic.surveyed(answer.ends(), answer.heads(), clock);
  }
}
