package dev.mullion.kafkaio;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.beam.sdk.io.kafka.DeserializerProvider;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to look at a read's partitions from outside it. Flink's checkpoints hold this
 * record, by its name and those of its parts.
 */
record TopicAccess<K, V>(
    Map<String, Object> settings,
    SerializableFunction<Map<String, Object>, Consumer<byte[], byte[]>> consumers,
    List<String> topics,
    List<TopicPartition> partitions,
    @Nullable Pattern pattern,
    DeserializerProvider<K> keys,
    DeserializerProvider<V> values,
    SerializableFunction<KafkaRecord<K, V>, Instant> time)
    implements Serializable {

  static <K, V> TopicAccess<K, V> of(
      KafkaIO.Read<K, V> read, SerializableFunction<KafkaRecord<K, V>, Instant> time) {
    List<String> topics = requireNonNullElse(read.getTopics(), List.of());
    List<TopicPartition> partitions = requireNonNullElse(read.getTopicPartitions(), List.of());
    DeserializerProvider<K> keys = read.getKeyDeserializerProvider();
    DeserializerProvider<V> values = read.getValueDeserializerProvider();
    if (read.getConsumerConfig().get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG) == null) {
      throw lacking("brokers", "withBootstrapServers");
    }
    if (topics.isEmpty() && partitions.isEmpty() && read.getTopicPattern() == null) {
      throw lacking("topics", "withTopic");
    }
    if (keys == null || values == null) {
      throw lacking("deserializers", "withKeyDeserializer and withValueDeserializer");
    }
    return new TopicAccess<>(
        new HashMap<>(read.getConsumerConfig()),
        read.getConsumerFactoryFn(),
        List.copyOf(topics),
        List.copyOf(partitions),
        read.getTopicPattern(),
        keys,
        values,
        time);
  }

  private static IllegalArgumentException lacking(String what, String method) {
    return new IllegalArgumentException(
        "KafkaWatermarks looks at all of a read's partitions, so it needs the read's %s; call %s first, and pass the read that that returns"
            .formatted(what, method));
  }

  /** A consumer that sees what the read's own does, and leaves its group alone. */
  Consumer<byte[], byte[]> open(Map<String, Object> overrides) {
    Map<String, Object> own = new HashMap<>(settings);
    own.remove(ConsumerConfig.GROUP_ID_CONFIG);
    own.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    own.remove(ConsumerConfig.CLIENT_ID_CONFIG);
    own.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    own.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    own.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    // A fetch that waits on an empty partition would keep the next one waiting.
    own.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20);
    own.putAll(overrides);
    return consumers.apply(own);
  }

  /** The partitions that the read has now. */
  List<TopicPartition> partitionsIn(Consumer<?, ?> consumer) {
    List<PartitionInfo> found = new ArrayList<>();
    topics.forEach(topic -> found.addAll(consumer.partitionsFor(topic)));
    if (pattern != null) {
      for (var topic : consumer.listTopics().entrySet()) {
        if (pattern.matcher(topic.getKey()).matches()) {
          found.addAll(topic.getValue());
        }
      }
    }
    List<TopicPartition> all = new ArrayList<>(partitions);
    found.forEach(each -> all.add(new TopicPartition(each.topic(), each.partition())));
    return all;
  }
}
