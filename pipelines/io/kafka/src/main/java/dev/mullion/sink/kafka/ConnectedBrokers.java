package dev.mullion.sink.kafka;

import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.deliver.DeliveryException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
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
    return TopicLimit.answer(
            admin.listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata())
        .values()
        .stream()
        .filter(Objects::nonNull)
        .map(OffsetAndMetadata::metadata)
        .findFirst();
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }
}
