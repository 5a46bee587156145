package dev.mullion.sink.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A text in Kafka that changes in one transaction with some records. It is kept beside the offset
 * of a consumer group, and written only under the transactional id of the same name.
 *
 * <p>Taking it fences whoever had it, and ends their transaction. So a commit that succeeds proves
 * that nobody else changed the text after it was taken. After any failure it must be closed, since
 * the commit may have gone either way.
 */
final class GuardedNote {
  private final String name;
  private final String topic;
  private final Producer<byte[], byte[]> producer;
  private Optional<String> text;
  private boolean inTransaction;

  private GuardedNote(
      String name, String topic, Producer<byte[], byte[]> producer, Optional<String> text) {
    this.name = name;
    this.topic = topic;
    this.producer = producer;
    this.text = text;
  }

  static GuardedNote take(String name, String topic, Brokers brokers) throws Exception {
    Producer<byte[], byte[]> producer = brokers.producer(name);
    try {
      producer.initTransactions();
      return new GuardedNote(name, topic, producer, brokers.note(name, /* stable= */ true));
    } catch (Exception e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  String name() {
    return name;
  }

  Optional<String> text() {
    return text;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A record that fails, fails the commit.
  void send(byte[] key, byte[] value) {
    begin();
    producer.send(new ProducerRecord<>(topic, key, value));
  }

  /** Makes {@code next} the text, and the records since the last commit visible. */
  void commit(String next) {
    begin();
    producer.sendOffsetsToTransaction(
        Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0, next)),
        new ConsumerGroupMetadata(name));
    producer.commitTransaction();
    inTransaction = false;
    text = Optional.of(next);
  }

  void close() {
    producer.close(Duration.ZERO);
  }

  private void begin() {
    if (!inTransaction) {
      producer.beginTransaction();
      inTransaction = true;
    }
  }
}
