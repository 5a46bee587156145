package dev.mullion.source.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer of fixed partitions, which waits only a few milliseconds for anything. */
final class PartitionConsumer implements AutoCloseable {
  /**
   * One poll's outcome.
   *
   * @param positions each partition's next offset, which is past the last record where transaction
   *     markers or aborted records follow it
   */
  record Poll(Deque<ConsumerRecord<byte[], byte[]>> records, Map<Integer, Long> positions) {}

  private static final Map<String, Object> TUNING =
      Map.of(
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          4 << 20,
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
          16 << 20,
          // The system then grows the socket's buffer, and the next fetch arrives while this is
          // decoded.
          ConsumerConfig.RECEIVE_BUFFER_CONFIG,
          -1,
          // A broker serves one fetch at a time, so one that waits on an empty partition stalls the
          // rest.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          20);

  private static final Duration PATIENCE = Duration.ofMillis(5);

  /**
   * The pause after a poll of only a few records. Without it a steady trickle is fetched record by
   * record, and the cost of the requests, here and in the broker, delays them more than this does.
   */
  private static final Duration GATHERING = Duration.ofMillis(5);

  private static final int FEW_RECORDS = 100;

  private final Map<Integer, TopicPartition> partitions = new HashMap<>();
  private final Consumer<byte[], byte[]> consumer;
  private boolean trickles;

  PartitionConsumer(TopicList topics, Map<Integer, Long> offsets) {
    Map<String, Object> defaults = new HashMap<>(Offsets.CONSUMER_DEFAULTS);
    defaults.putAll(TUNING);
    consumer =
        new KafkaConsumer<>(
            topics.client(defaults), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    offsets.keySet().forEach(number -> partitions.put(number, topics.partition(number)));
    consumer.assign(partitions.values());
    offsets.forEach((number, next) -> consumer.seek(topics.partition(number), next));
  }

  Poll poll() {
    if (trickles) {
      LockSupport.parkNanos(GATHERING.toNanos());
    }
    ConsumerRecords<byte[], byte[]> polled = consumer.poll(patience());
    trickles = !polled.isEmpty() && polled.count() < FEW_RECORDS && isCaughtUp();
    Poll poll = new Poll(new ArrayDeque<>(polled.count()), new HashMap<>());
    partitions.forEach(
        (number, partition) -> {
          poll.records().addAll(polled.records(partition));
          knownPosition(partition).ifPresent(next -> poll.positions().put(number, next));
        });
    return poll;
  }

  /** The reader that the paused partitions wait for may need this very thread. */
  private Duration patience() {
    Set<TopicPartition> paused = consumer.paused();
    boolean onlyWaits =
        !paused.isEmpty()
            && partitions.values().stream()
                .allMatch(
                    each -> paused.contains(each) || consumer.currentLag(each).orElse(1) == 0);
    return onlyWaits ? Duration.ZERO : PATIENCE;
  }

  /** Fetches all partitions but these. What was fetched already is kept. */
  void pause(Set<Integer> numbers) {
    consumer.resume(partitions.values());
    consumer.pause(numbers.stream().map(partitions::get).toList());
  }

  /** How many offsets could be read now, which leaves out those of an open transaction. */
  OptionalLong lag(int number) {
    return consumer.currentLag(partitions.get(number));
  }

  private boolean isCaughtUp() {
    return partitions.values().stream().allMatch(each -> consumer.currentLag(each).orElse(0) == 0);
  }

  /** A position is unknown while a partition changes its leader. */
  private OptionalLong knownPosition(TopicPartition partition) {
    try {
      return OptionalLong.of(consumer.position(partition, Duration.ZERO));
    } catch (TimeoutException e) {
      return OptionalLong.empty();
    }
  }

  @Override
  public void close() {
    consumer.close(Duration.ZERO);
  }
}
