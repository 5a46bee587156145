package dev.mullion.cluster;

import static dev.mullion.cluster.Counting.event;
import static dev.mullion.cluster.Counting.lines;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;

import dev.mullion.fixtures.StandInRegistry;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.Rule;
import org.junit.Test;

/** What a topic's records hold besides JSON values. */
public class KafkaRecordsIT {
  private static final String SCHEMA =
      """
      {"type": "record", "name": "E", "fields": [{"name": "ts", "type": "long"}%s]}
      """;

  @Rule public final Job job = new Job();

  @Test
  public void severalTopicsAreOneSourceWithKeysAndHeaders() throws Exception {
    job.named("listed", 2)
        .define(
            """
        sources:
          events:
            kafka: {brokers: "${brokers}", topic: [listed, listed_too], until: end}
            time: {field: ts, format: epoch_s}
            lag: 0s
        steps:
          counts:
            from: events
            key: [_topic, _key]
            window: {type: fixed, size: 1m}
            compute: {n: count(_headers.trace), last: max(_offset)}
        sinks:
          - {from: counts, file: counts.jsonl}
          - {from: rejected, file: rejected.jsonl}
        """);
    Topic.create("listed_too").send(1, "not json", event(2));
    try (Producer<String, String> producer = Servers.broker().producer(Map.of())) {
      var record = new ProducerRecord<>("listed", 1, "ann", event(1));
      record.headers().add("trace", new byte[] {'x'});
      producer.send(record).get();
    }
    job.run("--runner=FlinkRunner", "--parallelism=3").succeed();
    assertThat(
        lines(job, "counts.jsonl", List.of("_topic", "_key", "n", "last")),
        containsInAnyOrder("listed ann 1 0", "listed_too null 0 1"));
    assertThat(lines(job, "rejected.jsonl", List.of("origin")), contains("listed_too/1@0"));
  }

  @Test
  public void aRegistryThatIsAwayRejectsNothingAndStopsNoCheckpoint() throws Exception {
    try (StandInRegistry registry = new StandInRegistry(null)) {
      int first = registry.add("typed-value", "AVRO", SCHEMA.formatted(""));
      int second =
          registry.add(
              "typed-value", "AVRO", SCHEMA.formatted(", {\"name\": \"n\", \"type\": \"int\"}"));
      job.named("typed", 1)
          .define(
              Counting.counting(
                      ", group: typed",
                      "format: avro\n    registry: " + registry.url(),
                      Counting.toTopic())
                  .replace(
                      "file: rejected.jsonl",
                      "kafka: {brokers: \"${brokers}\", topic: typed_aside}"));
      Topic counts = Topic.create("typed_counts");
      Topic aside = Topic.create("typed_aside");
      Topic events = new Topic("typed");
      events.send(0, avro(first, 1), "not avro", avro(first, 2));
      job.submit("--parallelism=1", "--checkpointingInterval=500");
      job.awaitOffset(3);

      registry.failWith(503);
      int asked = registry.requests();
      events.send(0, avro(first, 3), avro(second, 4, 9), avro(first, 5), avro(first, 11));
      Wait.until("the registry is asked", () -> registry.requests() > asked);
      job.awaitCheckpoint();
      job.awaitOffset(4);

      registry.failWith(0);
      Rows.await(job, "counts", List.of("0 5"), () -> counts.rows(Counting.COUNT));
      assertThat(aside.rows(List.of("origin")), contains("typed/0@1"));
      assertThat(job.restores(), is(0));
    }
  }

  /** A framed record of numbers below 64, each of which is one byte that is also ASCII. */
  private static String avro(int schema, int... numbers) {
    StringBuilder bytes = new StringBuilder("\0\0\0\0").append((char) schema);
    for (int number : numbers) {
      bytes.append((char) (2 * number));
    }
    return bytes.toString();
  }
}
