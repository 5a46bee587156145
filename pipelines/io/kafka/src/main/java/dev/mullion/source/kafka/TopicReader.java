package dev.mullion.source.kafka;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.job.RunException;
import dev.mullion.row.Rejected;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.message.FieldWatch;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.watermark.Partition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split of a topic's partitions. It never waits for the brokers or a schema registry:
 * until they answer it has no records, so that a job can take checkpoints and be cancelled
 * meanwhile.
 */
final class TopicReader implements SplitReader {
  /** Fewer unread records than this are what any busy partition has, and are no backlog. */
  private static final long LEAST_BACKLOG = 1_000;

  /** A survey that takes longer than this shows that the brokers are away. */
  private static final long CUT_OFF_MILLIS = 5_000;

  private static final Duration NAP = Duration.ofMillis(5);

  private final TopicInput input;
  private final IntPredicate isOwn;
  private final OffsetPoller offsetPoller;
  private final TopicWatermark partitions;
  private final TopicDecoder records;
  private final BatchBuilder events = new BatchBuilder();
  private final PartOrigins origins;
  private final FieldWatch fields;

  /**
   * The checkpoint that the reader goes on from, until a survey has shown it to be of this topic.
   */
  private @Nullable SavedOffsets unchecked;

  private @Nullable PartitionConsumer consumer;
  private @Nullable Future<OffsetPoller.Survey> survey;

  /** What is left of a poll whose next record needs a schema that the registry has yet to give. */
  private PartitionConsumer.@Nullable Poll held;

  private Set<Integer> paused = Set.of();
  private boolean surveyed;
  private long surveyDueAt;
  private long unansweredSince = TopicWatermark.NEVER;

  /** The wall clock, kept from going back, which is also the watermark on the arrival clock. */
  private long clock;

  TopicReader(TopicInput input, IntPredicate isOwn, @Nullable String saved) {
    this.input = input;
    this.isOwn = isOwn;
    this.offsetPoller = new OffsetPoller(input, isOwn);
    this.records = new TopicDecoder(input.decoding());
    this.origins = input.topics().origins();
    this.fields = new FieldWatch(input.unseenFields());
    this.unchecked = saved == null ? null : SavedOffsets.parse(saved);
    long watermark = unchecked == null ? Event.MIN_TIME : unchecked.watermark();
    this.clock = Math.max(watermark, System.currentTimeMillis());
    this.partitions = new TopicWatermark(input.rules(), watermark, clock);
    if (unchecked == null) {
      adopt(input.beginnings(), input.starts());
    } else {
      unchecked.partitions().forEach((number, read) -> partitions.add(number, read, clock));
    }
  }

  @Override
  public @Nullable RecordBatch next() {
    try {
      PartitionConsumer.Poll poll = poll();
      clock = Math.max(clock, System.currentTimeMillis());
      paused.forEach(number -> partitions.paused(number, clock));
      List<Rejected> rejected = new ArrayList<>();
      if (poll != null) {
        held = takeAll(poll, rejected) ? null : poll;
        finishAtEnds();
        partitions.advance();
      }
      keepSurveying();
      if (hasEnded()) {
        offsetPoller.commit(progress().offsets());
      }
      return events.size() == 0 && rejected.isEmpty()
          ? null
          : new RecordBatch(events.build(), rejected);
    } catch (KafkaException e) {
      if (ExceptionUtils.indexOfType(e, OffsetOutOfRangeException.class) >= 0) {
        // A topic that was created again fails in this way too, and the survey says so.
        answerOf(offsetPoller.survey(/* withHeads= */ false));
      }
      throw TopicInput.failure(input.topics(), input.context(), e);
    }
  }

  private PartitionConsumer.@Nullable Poll poll() {
    if (!surveyed || held != null) {
      LockSupport.parkNanos(NAP.toNanos());
      return held;
    }
    if (consumer == null) {
      consumer = new PartitionConsumer(input.topics(), progress().offsets());
      consumer.pause(paused);
    }
    return consumer.poll();
  }

  /**
   * Returns false if the registry is away, and leaves in {@code poll} the records not yet taken.
   */
  private boolean takeAll(PartitionConsumer.Poll poll, List<Rejected> rejected) {
    try {
      for (var unread = poll.records(); !unread.isEmpty(); unread.removeFirst()) {
        take(unread.getFirst(), rejected);
      }
    } catch (SchemaUnavailableException e) {
      return false;
    }
    poll.positions().forEach(this::readUpTo);
    return true;
  }

  private void take(ConsumerRecord<byte[], byte[]> record, List<Rejected> rejected)
      throws SchemaUnavailableException {
    int partition = input.topics().number(record.topic(), record.partition());
    long offset = record.offset();
    if (offset >= endOf(partition)) {
      return;
    }
    if (records.read(record, clock, events) instanceof RecordDecoder.Refused refused) {
      rejected.add(refused.at(origins.describe(partition, offset)));
    } else {
      partitions.event(partition, events.eventTime(), clock);
      fields.observe(events);
      events.add(Position.of(input.context().partition(partition), offset), Event.UNSTAMPED);
    }
    partitions.readUpTo(partition, offset + 1);
  }

  private void readUpTo(int partition, long next) {
    partitions.readUpTo(partition, Math.min(next, endOf(partition)));
  }

  private void keepSurveying() {
    if (survey == null && clock >= surveyDueAt) {
      partitions.asking(clock);
      unansweredSince = Math.min(unansweredSince, clock);
      survey = offsetPoller.survey(partitions.needsOtherHeads() && !onArrivalClock());
    } else if (survey != null && survey.isDone()) {
      OffsetPoller.Survey answer = answerOf(survey);
      survey = null;
      surveyDueAt = clock + TopicWatermark.SURVEY_EVERY_MILLIS;
      if (answer != null) {
        take(answer);
      }
    }
  }

  private void take(OffsetPoller.Survey answer) {
    if (unchecked != null) {
      Optional<String> refusal =
          unchecked.refusal(
              input.context().name(), input.topics(), input.identities(), answer.ends());
      if (refusal.isPresent()) {
        throw new RunException(refusal.get());
      }
      unchecked = null;
    }
    surveyed = true;
    unansweredSince = TopicWatermark.NEVER;
    if (adopt(answer.beginnings(), Map.of()) && consumer != null) {
      consumer.close();
      consumer = null;
      held = null;
    }
    finishAtEnds();
    partitions.surveyed(answer.ends(), answer.elsewhere(), clock);
  }

  /** Null while the brokers are away, which the reader sits out for as long as it takes. */
  private OffsetPoller.@Nullable Survey answerOf(Future<OffsetPoller.Survey> asked) {
    try {
      return asked.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RunException explained) {
        throw explained;
      }
      if (e.getCause() instanceof RetriableException) {
        return null;
      }
      throw TopicInput.failure(input.topics(), input.context(), e);
    }
  }

  /** Takes on the partitions of this split that are not yet read, and says if there were any. */
  private boolean adopt(Map<Integer, Long> beginnings, Map<Integer, Long> starts) {
    int before = partitions.partitions().size();
    beginnings.forEach(
        (number, beginning) -> {
          if (isOwn.test(number) && !partitions.partitions().contains(number)) {
            long next = starts.getOrDefault(number, beginning);
            partitions.add(number, Partition.Saved.unread(next, next <= beginning), clock);
          }
        });
    return partitions.partitions().size() > before;
  }

  private long endOf(int partition) {
    Map<Integer, Long> ends = input.ends();
    return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
  }

  private boolean isAtEnd(int partition) {
    return partitions.next(partition) >= endOf(partition);
  }

  private void finishAtEnds() {
    partitions.partitions().stream().filter(this::isAtEnd).forEach(partitions::finish);
  }

  private boolean hasEnded() {
    return surveyed
        && input.ends() != null
        && partitions.partitions().stream().allMatch(this::isAtEnd);
  }

  private boolean onArrivalClock() {
    return input.decoding().time().clock() == TimeSetting.Clock.ARRIVAL;
  }

  private SavedOffsets progress() {
    if (unchecked != null) {
      return unchecked;
    }
    List<String> seen =
        input.decoding().demand().kept().stream()
            .filter(name -> fields.seen().getOrDefault(name, !input.unseenFields().contains(name)))
            .toList();
    return SavedOffsets.of(
        input.topics(), input.identities(), runningWatermark(), partitions.save(), seen);
  }

  private long runningWatermark() {
    if (unchecked != null) {
      return unchecked.watermark();
    }
    return onArrivalClock() ? clock : partitions.watermark();
  }

  @Override
  public long watermark() {
    return hasEnded() ? ENDED : runningWatermark();
  }

  @Override
  public List<Unread> backlog() {
    if (onArrivalClock()) {
      return List.of();
    }
    List<Unread> backlog = new ArrayList<>();
    for (int number : partitions.partitions()) {
      if (readable(number) >= LEAST_BACKLOG) {
        backlog.add(new Unread(number, partitions.watermarkOf(number), partitions.events(number)));
      }
    }
    return backlog;
  }

  /** Only the consumer knows of an open transaction, which no waiting would bring to an end. */
  private long readable(int partition) {
    long unread = partitions.unread(partition);
    return Math.min(
        consumer == null ? unread : consumer.lag(partition).orElse(unread),
        endOf(partition) - partitions.next(partition));
  }

  @Override
  public void pause(Set<Integer> parts) {
    paused = parts;
    if (consumer != null) {
      consumer.pause(parts);
    }
  }

  @Override
  public int holder() {
    return onArrivalClock() ? -1 : partitions.holder();
  }

  @Override
  public Wait waitsFor() {
    if (held != null) {
      return Wait.REGISTRY;
    }
    return clock - unansweredSince > CUT_OFF_MILLIS ? Wait.BROKERS : Wait.NONE;
  }

  @Override
  public Map<String, Boolean> fieldsSeen() {
    return fields.seen();
  }

  @Override
  public String save() {
    return progress().toJson();
  }

  @Override
  public void checkpointed(String saved) {
    offsetPoller.commit(SavedOffsets.parse(saved).offsets());
  }

  @Override
  public void close() {
    try (offsetPoller) {
      if (consumer != null) {
        consumer.close();
      }
    }
  }
}
