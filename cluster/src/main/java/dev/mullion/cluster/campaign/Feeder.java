package dev.mullion.cluster.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.mullion.cluster.Broker;
import dev.mullion.cluster.audit.Input;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends orders at a steady pace, whatever is down. */
@SuppressWarnings("FutureReturnValueIgnored") // The audit reads the input back from the topic.
final class Feeder {
  private static final int ORDERS_PER_TURN = 5;

  private final Orders orders;
  private final Producer<String, String> producer;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong sent = new AtomicLong();

  /** Sends the orderly start, which is enough for the job's first results. */
  Feeder(Broker broker, long seed) {
    String patience = String.valueOf(Integer.MAX_VALUE);
    orders = new Orders(seed);
    producer = broker.producer(Map.of("delivery.timeout.ms", patience, "max.block.ms", patience));
    sendNext(Orders.ORDERLY);
    producer.flush();
  }

  /** At a {@code slowness} of 1, event time keeps pace with the clock. */
  void start(int slowness) {
    long turn = Orders.PACE.toMillis() * ORDERS_PER_TURN * slowness;
    clock.scheduleAtFixedRate(() -> sendNext(ORDERS_PER_TURN), 0, turn, MILLISECONDS);
  }

  long sent() {
    return sent.get();
  }

  /** Sends the events that close every window, and no more after them. */
  void finish() throws InterruptedException {
    clock.shutdown();
    clock.awaitTermination(Long.MAX_VALUE, MILLISECONDS);
    orders.end().forEach(this::send);
    producer.close();
  }

  private void sendNext(int count) {
    for (int i = 0; i < count; i++) {
      send(orders.next());
    }
  }

  private void send(Orders.Order order) {
    producer.send(new ProducerRecord<>(Input.TOPIC, order.partition(), null, order.value()));
    sent.incrementAndGet();
  }
}
