package dev.mullion.sink.kafka;

import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.deliver.DeliveryException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A topic's own cluster. It connects when it is first asked, and again after it was closed. */
final class ConnectedBrokers implements Brokers {
  private final KafkaTopic topic;
  private @Nullable Admin admin;

  ConnectedBrokers(KafkaTopic topic) {
    this.topic = topic;
  }

  @Override
  public Producer<byte[], byte[]> producer(String transactionalId) throws DeliveryException {
    return ProducerSettings.of(topic).transactionalProducer(transactionalId);
  }

  @Override
  public Optional<String> note(String group, boolean stable) throws DeliveryException {
    if (admin == null) {
      admin = TopicLimit.connect(topic);
    }
    var options = new ListConsumerGroupOffsetsOptions().requireStable(stable);
    return noteIn(
        TopicLimit.answer(
            admin.listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata()),
        topic.name());
  }

  /** After a change of topic, the note beside the old one holds until the new one has its own. */
  static Optional<String> noteIn(Map<TopicPartition, OffsetAndMetadata> offsets, String topic) {
    return offsets.entrySet().stream()
        .filter(offset -> offset.getValue() != null)
        .max(Comparator.comparing(offset -> offset.getKey().topic().equals(topic)))
        .map(offset -> offset.getValue().metadata());
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }
}
