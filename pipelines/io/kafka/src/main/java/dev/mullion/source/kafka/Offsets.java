package dev.mullion.source.kafka;

import static java.util.stream.Collectors.toMap;

import dev.mullion.job.RunException;
import dev.mullion.kafka.KafkaTopic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Asks about the partitions, offsets and records of {@link TopicList}. For one thread, which may be
 * interrupted.
 */
final class Offsets implements AutoCloseable {
  /** For every consumer of a source. */
  static final Map<String, String> CONSUMER_DEFAULTS =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          // Records that retention took before they were read must not be skipped in silence.
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "4096");

  /** A partition's offsets from {@code from} to before {@code to}. */
  record Range(long from, long to) {}

  private final TopicList topics;
  private final int patienceMillis;
  private final IsolationLevel isolation;
  private final Admin admin;
  private final Consumer<byte[], byte[]> consumer;
  private List<TopicIdentity> identities = List.of();
  private List<Integer> partitions = List.of();

  /** Waits up to {@code patience} for each answer, and commits as {@code group}. */
  Offsets(TopicList topics, @Nullable String group, Duration patience) {
    Map<String, Object> defaults = new HashMap<>(CONSUMER_DEFAULTS);
    defaults.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, patience.toMillis() + "");
    // A fetch that waits for records would hold up the next one on its connection.
    defaults.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
    Map<String, Object> config = topics.client(defaults);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    if (group != null) {
      config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    }
    this.topics = topics;
    this.patienceMillis =
        Integer.parseInt(text(config, ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG));
    this.isolation =
        text(config, ConsumerConfig.ISOLATION_LEVEL_CONFIG).equals("read_committed")
            ? IsolationLevel.READ_COMMITTED
            : IsolationLevel.READ_UNCOMMITTED;
    this.consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    // Each call states it. An admin client would refuse one below its request timeout.
    config.remove(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
    try {
      this.admin = Admin.create(config);
    } catch (KafkaException e) {
      consumer.close(Duration.ZERO);
      throw e;
    }
  }

  /**
   * Finds the topics as they are now. The other questions are about the partitions that it found.
   */
  List<TopicIdentity> describe() {
    var options = new DescribeTopicsOptions().timeoutMs(patienceMillis);
    var answers = admin.describeTopics(topics.names(), options).topicNameValues();
    List<TopicIdentity> found = new ArrayList<>();
    List<Integer> numbers = new ArrayList<>();
    for (KafkaTopic topic : topics.list()) {
      TopicDescription description;
      try {
        description = await(Objects.requireNonNull(answers.get(topic.name())));
      } catch (UnknownTopicOrPartitionException e) {
        throw new RunException(topic + " does not exist; create it, or correct its name");
      }
      description
          .partitions()
          .forEach(each -> numbers.add(topics.number(topic.name(), each.partition())));
      found.add(
          identify(
              description.topicId(), identities.isEmpty() ? null : identities.get(found.size())));
    }
    partitions = numbers;
    identities = List.copyOf(found);
    return identities;
  }

  private TopicIdentity identify(@Nullable Uuid id, @Nullable TopicIdentity before) {
    String topicId = id == null || id.equals(Uuid.ZERO_UUID) ? null : id.toString();
    if (before != null && topicId != null && topicId.equals(before.topicId())) {
      return before;
    }
    var options = new DescribeClusterOptions().timeoutMs(patienceMillis);
    return new TopicIdentity(await(admin.describeCluster(options).clusterId()), topicId);
  }

  Map<Integer, Long> beginnings() {
    return list(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Past every record, whether its transaction is open or not. */
  Map<Integer, Long> ends() {
    return list(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** How far a consumer can read now. With committed reads, to the oldest open transaction. */
  Map<Integer, Long> readableEnds() {
    return list(OffsetSpec.latest(), isolation);
  }

  /** Each partition's first record whose timestamp is at least {@code time}, or else its end. */
  Map<Integer, Long> at(Instant time) {
    Map<Integer, Long> offsets = new HashMap<>(ends());
    list(OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli())), IsolationLevel.READ_UNCOMMITTED)
        .forEach(
            (partition, found) -> {
              if (found >= 0) {
                offsets.put(partition, found);
              }
            });
    return offsets;
  }

  /** Shows {@code visitor} the records in readable {@code ranges}, for as long as it says true. */
  void read(Map<Integer, Range> ranges, Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
    Map<TopicPartition, Range> open = new HashMap<>();
    ranges.forEach((number, range) -> open.put(topics.partition(number), range));
    open.values().removeIf(range -> range.from() >= range.to());
    consumer.assign(Set.copyOf(open.keySet()));
    try {
      open.forEach((partition, range) -> consumer.seek(partition, range.from()));
      long heardAt = System.nanoTime();
      while (!open.isEmpty()) {
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(Duration.ofMillis(50));
        for (Map.Entry<TopicPartition, Range> each : List.copyOf(open.entrySet())) {
          long to = each.getValue().to();
          for (ConsumerRecord<byte[], byte[]> record : polled.records(each.getKey())) {
            if (record.offset() < to && !visitor.test(record)) {
              return;
            }
          }
          if (consumer.position(each.getKey()) >= to) {
            consumer.pause(List.of(each.getKey()));
            open.remove(each.getKey());
          }
        }
        if (!polled.isEmpty()) {
          heardAt = System.nanoTime();
        } else if (Duration.ofNanos(System.nanoTime() - heardAt).toMillis() > patienceMillis) {
          throw new TimeoutException("no records came");
        }
      }
    } finally {
      consumer.assign(List.of());
    }
  }

  void commit(Map<Integer, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    offsets.forEach(
        (number, next) -> commits.put(topics.partition(number), new OffsetAndMetadata(next)));
    consumer.commitSync(commits, Duration.ofSeconds(5));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(Duration.ZERO);
  }

  private Map<Integer, Long> list(OffsetSpec which, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> asked =
        partitions.stream().collect(toMap(topics::partition, number -> which));
    var options = new ListOffsetsOptions(level).timeoutMs(patienceMillis);
    return await(admin.listOffsets(asked, options).all()).entrySet().stream()
        .collect(
            toMap(
                each -> topics.number(each.getKey().topic(), each.getKey().partition()),
                each -> each.getValue().offset()));
  }

  private static String text(Map<String, Object> config, String key) {
    return String.valueOf(config.get(key)).strip();
  }

  private static <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }
}
