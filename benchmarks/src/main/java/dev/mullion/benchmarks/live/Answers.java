package dev.mullion.benchmarks.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads back the results of a job that answers each event with its {@code id} and {@code ts}. */
final class Answers {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Consumer<String, String> consumer;
  private final MeasuredProcess job;
  private Digest digest = Digest.EMPTY;

  Answers(Consumer<String, String> consumer, MeasuredProcess job) {
    this.consumer = consumer;
    this.job = job;
  }

  /** Reads until there are {@code total} answers in all, and returns the new ones' latencies. */
  List<Long> await(long total) throws IOException {
    List<Long> latencies = new ArrayList<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (digest.results() < total) {
      job.requireAlive();
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(
            "only %d of %d events were answered".formatted(digest.results(), total));
      }
      for (ConsumerRecord<String, String> stored : consumer.poll(Duration.ofMillis(200))) {
        JsonNode answer = JSON.readTree(stored.value());
        long hash =
            Checksums.hash(answer.required("id").asLong(), 0, answer.required("total").asLong());
        digest = digest.plus(new Digest(1, hash));
        latencies.add(stored.timestamp() - answer.required("ts").asLong());
      }
    }
    return latencies;
  }

  Checksums checksums() {
    return Checksums.whole(digest);
  }
}
