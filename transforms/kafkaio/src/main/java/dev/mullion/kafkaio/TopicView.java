package dev.mullion.kafkaio;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.io.kafka.KafkaTimestampType;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.Deserializer;

/** The clients through which one thread looks at a read's partitions. */
final class TopicView<K, V> implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(50);

  private final TopicAccess<K, V> access;
  private final Consumer<byte[], byte[]> uncommitted;
  private final Consumer<byte[], byte[]> reading;
  private final Deserializer<K> keys;
  private final Deserializer<V> values;

  TopicView(TopicAccess<K, V> access) {
    this.access = access;
    keys = access.keys().getDeserializer(access.settings(), true);
    values = access.values().getDeserializer(access.settings(), false);
    uncommitted = access.open(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted"));
    reading = access.open(Map.of());
  }

  List<TopicPartition> partitions() {
    return access.partitionsIn(uncommitted);
  }

  Map<TopicPartition, Long> beginnings(Collection<TopicPartition> partitions) {
    return uncommitted.beginningOffsets(partitions, PATIENCE);
  }

  /** Past the records of open transactions. */
  Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return uncommitted.endOffsets(partitions, PATIENCE);
  }

  /** As far as the read itself can get now. */
  Map<TopicPartition, Long> readableEnds(Collection<TopicPartition> partitions) {
    return partitions.isEmpty() ? Map.of() : reading.endOffsets(partitions, PATIENCE);
  }

  /** The event times of each partition's records between two offsets. */
  Map<TopicPartition, List<Long>> times(
      Map<TopicPartition, Long> from, Map<TopicPartition, Long> to) {
    Map<TopicPartition, List<Long>> times = new HashMap<>();
    read(
        from,
        to,
        record -> {
          timeOf(record)
              .ifPresent(
                  times.computeIfAbsent(partitionOf(record), none -> new ArrayList<>())::add);
          return true;
        });
    return times;
  }

  /** An offset before which there is no more to read, and whether a record is known to be at it. */
  record Next(long offset, boolean isRecord) {}

  /** Each offset, moved past the transaction markers and aborted records that stand at it. */
  Map<TopicPartition, Next> nextRecords(Map<TopicPartition, Long> from) {
    Map<TopicPartition, Long> ends = readableEnds(from.keySet());
    Map<TopicPartition, Next> next = new HashMap<>();
    ends.forEach((partition, end) -> next.put(partition, new Next(end, false)));
    read(
        from,
        ends,
        record -> {
          next.put(partitionOf(record), new Next(record.offset(), true));
          return false;
        });
    return next;
  }

  /** Shows {@code goOn} each partition's records, until that has had enough of the partition. */
  private void read(
      Map<TopicPartition, Long> from,
      Map<TopicPartition, Long> to,
      Predicate<ConsumerRecord<byte[], byte[]>> goOn) {
    Set<TopicPartition> open = new HashSet<>(from.keySet());
    open.removeIf(each -> from.getOrDefault(each, 0L) >= to.getOrDefault(each, 0L));
    if (open.isEmpty()) {
      return;
    }
    reading.assign(Set.copyOf(open));
    reading.resume(open);
    open.forEach(each -> reading.seek(each, from.getOrDefault(each, 0L)));
    long began = System.nanoTime();
    while (!open.isEmpty()) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new TimeoutException("no broker gives the records of " + open);
      }
      for (ConsumerRecord<byte[], byte[]> record : reading.poll(POLL)) {
        TopicPartition partition = partitionOf(record);
        if (open.contains(partition)
            && record.offset() < to.getOrDefault(partition, 0L)
            && !goOn.test(record)) {
          open.remove(partition);
        }
      }
      open.removeIf(each -> reading.position(each, PATIENCE) >= to.getOrDefault(each, 0L));
      reading.pause(reading.assignment().stream().filter(each -> !open.contains(each)).toList());
    }
  }

  private OptionalLong timeOf(ConsumerRecord<byte[], byte[]> raw) {
    try {
      KafkaRecord<K, V> record =
          new KafkaRecord<>(
              raw.topic(),
              raw.partition(),
              raw.offset(),
              raw.timestamp(),
              KafkaTimestampType.valueOf(raw.timestampType().name()),
              raw.headers(),
              keys.deserialize(raw.topic(), raw.headers(), raw.key()),
              values.deserialize(raw.topic(), raw.headers(), raw.value()));
      return OptionalLong.of(access.time().apply(record).getMillis());
    } catch (RuntimeException unreadable) {
      // What becomes of a bad record is for its own reader to say.
      return OptionalLong.empty();
    }
  }

  private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }

  @Override
  public void close() {
    try (keys;
        values;
        uncommitted) {
      reading.close(Duration.ZERO);
    }
  }
}
