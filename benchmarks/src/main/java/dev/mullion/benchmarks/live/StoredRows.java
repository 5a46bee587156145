package dev.mullion.benchmarks.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads back what a live job wrote. */
final class StoredRows {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A row, and when the broker stored it. */
  record Stored(JsonNode row, long at) {
    long number(String field) {
      return row.required(field).asLong();
    }

    String text(String field) {
      return row.required(field).asText();
    }
  }

  private final Consumer<String, String> consumer;
  private final MeasuredProcess job;
  private final Deque<ConsumerRecord<String, String>> polled = new ArrayDeque<>();

  StoredRows(Consumer<String, String> consumer, MeasuredProcess job) {
    this.consumer = consumer;
    this.job = job;
  }

  Stored next() throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (polled.isEmpty()) {
      job.requireAlive();
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("the job has not written all its rows");
      }
      consumer.poll(Duration.ofMillis(200)).forEach(polled::add);
    }
    ConsumerRecord<String, String> stored = polled.removeFirst();
    return new Stored(JSON.readTree(stored.value()), stored.timestamp());
  }
}
