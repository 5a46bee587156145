package dev.mullion.sink.kafka;

import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;

/** What exactly-once delivery asks of a cluster. Used by one thread. */
interface Brokers {
  /** A producer whose transactions have not been initialized. */
  Producer<byte[], byte[]> producer(String transactionalId) throws Exception;

  /**
   * The text beside a consumer group's one offset.
   *
   * @param stable whether to wait for a transaction that is changing it
   */
  Optional<String> note(String group, boolean stable) throws Exception;

  void close();
}
