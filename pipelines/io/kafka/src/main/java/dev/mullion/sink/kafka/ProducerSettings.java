package dev.mullion.sink.kafka;

import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.LINGER_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_BLOCK_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_REQUEST_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.TRANSACTIONAL_ID_CONFIG;

import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.deliver.DeliveryException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The settings of a producer for one topic.
 *
 * <p>The producer splits a batch that is too large for the topic into parts of {@code batch.size},
 * for ever if those are too large as well (KAFKA-8350). So that setting is kept within the limit.
 */
final class ProducerSettings {
  private static final int BATCH_BYTES = 128 << 10;

  /** Kafka's own default, for where the topic's limit is not known. */
  private static final int CAUTIOUS_BATCH_BYTES = 16 << 10;

  private static final int USUAL_REQUEST_BYTES = 1 << 20;

  private final OptionalInt limit;
  private final Map<String, Object> config;

  /** {@code limit} is the topic's {@code max.message.bytes}, if that is known. */
  ProducerSettings(KafkaTopic topic, OptionalInt limit) {
    this.limit = limit;
    config =
        topic.client(
            Map.of(
                MAX_BLOCK_MS_CONFIG,
                20_000,
                BATCH_SIZE_CONFIG,
                limit.isPresent() ? BATCH_BYTES : CAUTIOUS_BATCH_BYTES,
                MAX_REQUEST_SIZE_CONFIG,
                Math.max(USUAL_REQUEST_BYTES, limit.orElse(0)),
                // Long enough to join the results that the shards of one step give together.
                LINGER_MS_CONFIG,
                2));
    config.put(BATCH_SIZE_CONFIG, withinLimit(BATCH_SIZE_CONFIG));
  }

  /** Asks the broker for the topic's limit. */
  static ProducerSettings of(KafkaTopic topic) throws DeliveryException {
    return new ProducerSettings(topic, TopicLimit.of(topic));
  }

  Producer<byte[], byte[]> producer() {
    return producerWith(config);
  }

  Producer<byte[], byte[]> transactionalProducer(String id) {
    Map<String, Object> transactional = new HashMap<>(config);
    transactional.put(TRANSACTIONAL_ID_CONFIG, id);
    return producerWith(transactional);
  }

  /** The size of the largest batch that both the producer and the topic take. */
  int largestBatch() {
    return withinLimit(MAX_REQUEST_SIZE_CONFIG);
  }

  /** Words the limits, for a row that is too large. */
  String limits() {
    return "the topic's max.message.bytes is %s, and the producer's max.request.size is %s"
        .formatted(
            limit.isPresent() ? limit.getAsInt() : "not known",
            config.get(MAX_REQUEST_SIZE_CONFIG));
  }

  private int withinLimit(String setting) {
    int wanted = Integer.parseInt(String.valueOf(config.get(setting)).strip());
    return Math.min(wanted, limit.orElse(wanted));
  }

  private static Producer<byte[], byte[]> producerWith(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
