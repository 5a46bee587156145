package dev.mullion.sink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;

/** Kafka's transactions and fencing, with a place for a fault before and after each request. */
final class FakeBrokers implements Brokers {
  /** The values that a {@code read_committed} consumer sees. */
  final List<String> committed = new ArrayList<>();

  final Map<String, String> notes = new HashMap<>();
  Runnable fault = () -> {};

  /** A transaction with more records than this times out. */
  int mostRecordsInTime = Integer.MAX_VALUE;

  private final Map<String, Object> owners = new HashMap<>();

  /** As the transactions' timeout does. */
  void fenceAll() {
    owners.clear();
  }

  @Override
  public Optional<String> note(String group, boolean stable) {
    Optional<String> note = Optional.ofNullable(notes.get(group));
    fault.run();
    return note;
  }

  @Override
  public void close() {}

  @Override
  public Producer<byte[], byte[]> producer(String id) {
    return new MockProducer<>() {
      private final List<String> values = new ArrayList<>();
      private Map<String, String> note = Map.of();

      @Override
      public void initTransactions() {
        fault.run();
        owners.put(id, this);
        fault.run();
      }

      @Override
      public void beginTransaction() {
        values.clear();
      }

      @Override
      public synchronized Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
        values.add(new String(record.value(), UTF_8));
        return new CompletableFuture<>();
      }

      @Override
      public void sendOffsetsToTransaction(
          Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        note = Map.of(group.groupId(), offsets.values().iterator().next().metadata());
      }

      @Override
      public void commitTransaction() {
        fault.run();
        if (owners.get(id) != this || values.size() > mostRecordsInTime) {
          throw new ProducerFencedException("fenced");
        }
        committed.addAll(values);
        notes.putAll(note);
        fault.run();
      }
    };
  }
}
