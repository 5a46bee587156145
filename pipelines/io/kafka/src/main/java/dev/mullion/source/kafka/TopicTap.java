package dev.mullion.source.kafka;

import dev.mullion.format.RecordDecoder;
import dev.mullion.job.RunException;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.live.FieldWatch;
import dev.mullion.source.live.Tap;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one share of a topic's partitions. It never waits for the brokers: until they answer it has
 * no records, so that a job can take checkpoints and be cancelled meanwhile.
 */
final class TopicTap implements Tap {
  private static final long SURVEY_EVERY_MILLIS = 200;

  /** A survey that takes longer than this shows that the brokers are away. */
  private static final long CUT_OFF_MILLIS = 5_000;

  private static final Duration NAP = Duration.ofMillis(5);

  private final TopicInput input;
  private final IntPredicate isOwn;
  private final Surveyor surveyor;
  private final TopicWatermark partitions;
  private final RecordReader records;
  private final PartOrigins origins;
  private final FieldWatch fields;

  /** The checkpoint that the tap goes on from, until a survey has shown it to be of this topic. */
  private @Nullable Progress unchecked;

  private @Nullable PartitionReader reader;
  private @Nullable Future<Surveyor.Survey> survey;
  private boolean surveyed;
  private long surveyDueAt;
  private long unansweredSince = TopicWatermark.NEVER;

  /** The wall clock, kept from going back, which is also the watermark on the arrival clock. */
  private long clock;

  TopicTap(TopicInput input, IntPredicate isOwn, @Nullable String saved) {
    this.input = input;
    this.isOwn = isOwn;
    this.surveyor = new Surveyor(input, isOwn);
    this.records = new RecordReader(input.decoding());
    this.origins = TopicInput.originsOf(input.topic().name());
    this.fields = new FieldWatch(input.unseenFields());
    this.unchecked = saved == null ? null : Progress.parse(saved);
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
      PartitionReader.Poll poll = poll();
      clock = Math.max(clock, System.currentTimeMillis());
      RecordBatch batch = new RecordBatch();
      if (poll != null) {
        poll.records().forEach(record -> take(record, batch));
        poll.positions().forEach((number, next) -> readUpTo(number, next));
        finishAtEnds();
        partitions.advance();
      }
      keepSurveying();
      if (hasEnded()) {
        surveyor.commit(progress().offsets());
      }
      return batch.isEmpty() ? null : batch;
    } catch (IOException | KafkaException e) {
      if (ExceptionUtils.indexOfType(e, OffsetOutOfRangeException.class) >= 0) {
        // A topic that was created again fails in this way too, and the survey says so.
        answerOf(surveyor.survey(/* withHeads= */ false));
      }
      throw TopicInput.failure(input.topic(), input.context(), e);
    }
  }

  private PartitionReader.@Nullable Poll poll() throws IOException {
    if (!surveyed) {
      LockSupport.parkNanos(NAP.toNanos());
      return null;
    }
    if (reader == null) {
      reader =
          new PartitionReader(
              input.topic(), input.topic().client(Offsets.CONSUMER_DEFAULTS), progress().offsets());
    }
    return reader.poll();
  }

  private void take(KafkaRecord<byte[], byte[]> record, RecordBatch batch) {
    int partition = record.getPartition();
    long offset = record.getOffset();
    if (offset >= endOf(partition)) {
      return;
    }
    RecordDecoder.Outcome outcome =
        records.read(record.getKV().getValue(), record.getTimestamp(), clock);
    if (outcome instanceof RecordDecoder.Accepted event) {
      Position position = Position.of(input.context().partition(partition), offset);
      batch.events().add(Event.live(event.row(), event.time(), event.ordered(position)));
      partitions.event(partition, event.time(), clock);
      fields.observe(event.row());
    } else {
      batch
          .rejected()
          .add(((RecordDecoder.Refused) outcome).at(origins.describe(partition, offset)));
    }
    readUpTo(partition, offset + 1);
  }

  private void readUpTo(int partition, long next) {
    partitions.readUpTo(partition, Math.min(next, endOf(partition)));
  }

  private void keepSurveying() throws IOException {
    if (survey == null && clock >= surveyDueAt) {
      partitions.asking(clock);
      unansweredSince = Math.min(unansweredSince, clock);
      survey = surveyor.survey(partitions.needsOtherHeads() && !onArrivalClock());
    } else if (survey != null && survey.isDone()) {
      Surveyor.Survey answer = answerOf(survey);
      survey = null;
      surveyDueAt = clock + SURVEY_EVERY_MILLIS;
      if (answer != null) {
        take(answer);
      }
    }
  }

  private void take(Surveyor.Survey answer) throws IOException {
    if (unchecked != null) {
      Optional<String> refusal =
          unchecked.refusal(input.context().name(), input.topic(), input.identity(), answer.ends());
      if (refusal.isPresent()) {
        throw new RunException(refusal.get());
      }
      unchecked = null;
    }
    surveyed = true;
    unansweredSince = TopicWatermark.NEVER;
    if (adopt(answer.beginnings(), Map.of()) && reader != null) {
      reader.close();
      reader = null;
    }
    finishAtEnds();
    partitions.surveyed(answer.ends(), answer.elsewhere(), clock);
  }

  /** Null while the brokers are away, which the reader sits out for as long as it takes. */
  private Surveyor.@Nullable Survey answerOf(Future<Surveyor.Survey> asked) {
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
      throw TopicInput.failure(input.topic(), input.context(), e);
    }
  }

  /** Takes on the partitions of this share that are not yet read, and says if there were any. */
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

  private Progress progress() {
    if (unchecked != null) {
      return unchecked;
    }
    List<String> seen =
        input.decoding().fields().stream()
            .filter(name -> fields.seen().getOrDefault(name, !input.unseenFields().contains(name)))
            .toList();
    return new Progress(
        input.topic().name(), input.identity(), runningWatermark(), partitions.save(), seen);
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
  public int holder() {
    return onArrivalClock() ? -1 : partitions.holder();
  }

  @Override
  public boolean isCutOff() {
    return clock - unansweredSince > CUT_OFF_MILLIS;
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
    surveyor.commit(Progress.parse(saved).offsets());
  }

  @Override
  public void close() {
    try (surveyor) {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException e) {
      throw TopicInput.failure(input.topic(), input.context(), e);
    }
  }
}
