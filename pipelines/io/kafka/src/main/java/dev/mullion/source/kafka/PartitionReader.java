package dev.mullion.source.kafka;

import dev.mullion.kafka.KafkaTopic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.io.kafka.KafkaCheckpointMark;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * KafkaIO's reader over fixed partitions, a poll at a time.
 *
 * <p>As a transform KafkaIO gives a Beam element for each record, fixes its partitions at the first
 * start, and lets a watermark remember nothing but itself. Hence its reader is driven from here.
 */
final class PartitionReader implements AutoCloseable {
  /**
   * One poll's outcome.
   *
   * @param positions each partition's next offset, which is past the last record where transaction
   *     markers or aborted records follow it
   */
  record Poll(List<KafkaRecord<byte[], byte[]>> records, Map<Integer, Long> positions) {}

  /**
   * The pause after a poll of only a few records. Without it a steady trickle is fetched record by
   * record, and the cost of the requests, here and in the broker, delays them more than this does.
   */
  private static final Duration GATHERING = Duration.ofMillis(5);

  private static final int FEW_RECORDS = 100;

  private record Polled(int count, Map<Integer, Long> positions) {}

  private final Queue<Polled> polled = new ConcurrentLinkedQueue<>();
  private final UnboundedSource.UnboundedReader<KafkaRecord<byte[], byte[]>> reader;
  private boolean started;

  /** Whether the reader stands on a record that has not been handed on. */
  private boolean holdsRecord;

  PartitionReader(KafkaTopic topic, Map<String, Object> config, Map<Integer, Long> offsets)
      throws IOException {
    List<TopicPartition> partitions = new ArrayList<>();
    List<KafkaCheckpointMark.PartitionMark> marks = new ArrayList<>();
    offsets.forEach(
        (partition, offset) -> {
          partitions.add(new TopicPartition(topic.name(), partition));
          marks.add(new KafkaCheckpointMark.PartitionMark(topic.name(), partition, offset, 0));
        });
    KafkaIO.Read<byte[], byte[]> read =
        KafkaIO.readBytes()
            .withTopicPartitions(partitions)
            .withConsumerConfigUpdates(config)
            .withConsumerFactoryFn(Reporting::new);
    reader =
        sourceOf(read)
            .createReader(
                PipelineOptionsFactory.create(), new KafkaCheckpointMark(marks, Optional.empty()));
  }

  @SuppressWarnings("unchecked") // The method is declared with this type.
  private static UnboundedSource<KafkaRecord<byte[], byte[]>, KafkaCheckpointMark> sourceOf(
      KafkaIO.Read<byte[], byte[]> read) {
    try {
      return (UnboundedSource<KafkaRecord<byte[], byte[]>, KafkaCheckpointMark>)
          MethodUtils.invokeMethod(read, true, "makeSource");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this release of KafkaIO does not give up its source", e);
    }
  }

  /** The next poll, or null if none comes within a few milliseconds. */
  @Nullable Poll poll() throws IOException {
    if (!holdsRecord) {
      holdsRecord = started ? reader.advance() : reader.start();
      started = true;
    }
    Polled next = polled.peek();
    if (next == null || (next.count() > 0 && !holdsRecord)) {
      return null;
    }
    polled.remove();
    List<KafkaRecord<byte[], byte[]>> records = new ArrayList<>(next.count());
    for (int i = 0; i < next.count(); i++) {
      if (i > 0 && !reader.advance()) {
        throw new IllegalStateException("KafkaIO has handed on only a part of a poll");
      }
      records.add(reader.getCurrent());
      holdsRecord = false;
    }
    return new Poll(records, next.positions());
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Tells where each poll ended, before KafkaIO's thread passes its records on. */
  private final class Reporting extends KafkaConsumer<byte[], byte[]> {
    private boolean trickles;

    Reporting(Map<String, Object> config) {
      super(config);
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      if (trickles) {
        LockSupport.parkNanos(GATHERING.toNanos());
      }
      ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
      trickles = records.count() < FEW_RECORDS && isCaughtUp();
      Map<Integer, Long> positions = new HashMap<>();
      for (TopicPartition partition : assignment()) {
        knownPosition(partition).ifPresent(next -> positions.put(partition.partition(), next));
      }
      polled.add(new Polled(records.count(), positions));
      return records;
    }

    /** The one that Beam 2.70 calls. */
    @Override
    @SuppressWarnings("deprecation")
    public ConsumerRecords<byte[], byte[]> poll(long timeoutMillis) {
      return poll(Duration.ofMillis(timeoutMillis));
    }

    private boolean isCaughtUp() {
      return assignment().stream().allMatch(each -> currentLag(each).orElse(0) == 0);
    }

    /** A position is unknown while a partition changes its leader. */
    private Optional<Long> knownPosition(TopicPartition partition) {
      try {
        return Optional.of(position(partition, Duration.ZERO));
      } catch (TimeoutException e) {
        return Optional.empty();
      }
    }
  }
}
