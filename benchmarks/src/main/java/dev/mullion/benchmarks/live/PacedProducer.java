package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends the generator's events to Kafka as JSON, at their own pace and stamped with the wall clock.
 *
 * <p>An event's {@code ts} is when it was due, not when it was sent, so a stall counts against
 * every event that it delayed.
 */
final class PacedProducer implements AutoCloseable {
  private final Producer<String, String> producer;
  private final String topic;
  private final Events events;
  private final long newKeysEvery;
  private final long[] keys = new long[Events.BLOCK];
  private final long[] values = new long[Events.BLOCK];
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private long sent;

  /** Every {@code newKeysEvery} events, all keys give way to ones that were never seen before. */
  PacedProducer(Trial run, TrialTopics topics, Events events, long newKeysEvery) throws Exception {
    this.producer = TrialTopics.broker(run).producer(Map.of("linger.ms", "1"));
    this.topic = topics.input();
    this.events = events;
    this.newKeysEvery = newKeysEvery;
  }

  long sent() {
    return sent;
  }

  long eventsIn(double seconds) {
    return Math.round(seconds * 1e6 / events.stepMicros());
  }

  /** Sends the next {@code count} events, starting now. */
  void send(long count) throws InterruptedException {
    sendFrom(System.currentTimeMillis(), count);
  }

  /** Sends the next {@code count} events, of which the first is due at {@code start}. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps a failure.
  void sendFrom(long start, long count) throws InterruptedException {
    long shift = start - events.timeOf(sent);
    for (long end = sent + count; sent < end; sent++) {
      int slot = (int) (sent % Events.BLOCK);
      if (slot == 0) {
        generate(sent / Events.BLOCK);
      }
      long due = events.timeOf(sent) + shift;
      long wait = due - System.currentTimeMillis();
      if (wait > 0) {
        Thread.sleep(wait);
      }
      String card = "c" + (keys[slot] + sent / newKeysEvery * events.keys());
      String json =
          "{\"id\":"
              + sent
              + ",\"ts\":"
              + due
              + ",\"card\":\""
              + card
              + "\",\"cents\":"
              + values[slot]
              + "}";
      producer.send(
          new ProducerRecord<>(topic, card, json),
          (stored, error) -> failure.compareAndSet(null, error));
    }
    producer.flush();
    if (failure.get() != null) {
      throw new IllegalStateException("the broker refused an event", failure.get());
    }
  }

  @Override
  public void close() {
    producer.close();
  }

  private void generate(long block) {
    int[] slot = {0};
    events.generate(
        block,
        (key, value, time) -> {
          keys[slot[0]] = key;
          values[slot[0]++] = value;
        });
  }
}
