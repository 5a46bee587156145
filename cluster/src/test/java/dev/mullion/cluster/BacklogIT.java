package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.Rule;
import org.junit.Test;

/**
 * A skewed backlog on the cluster. One partition is a day behind three others: one of its own
 * reader, one of another reader and one of another source. A fourth is empty.
 */
public class BacklogIT {
  private static final int EVENTS = Integer.getInteger("mullion.backlog", 400_000);
  private static final long START = 1_704_067_200_000L;
  private static final long DAY = 86_400_000;
  private static final String JOB =
      """
      sources:
        first: {kafka: {brokers: "${brokers}", topic: "${name}", until: end}, time: ts, lag: 1s}
        second: {kafka: {brokers: "${brokers}", topic: "${name}-2", until: end}, time: ts, lag: 1s}
      steps:
        runs:
          from: [first, second]
          key: k
          window: {type: count, size: 10000}
          compute: {total: sum(n)}
      sinks:
        - {from: runs, file: runs.csv}
      """;

  @Rule public final Job job = new Job();

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record would show in the rows.
  public void whatIsFarAheadWaitsAndSoStaysOutOfTheCheckpoints() throws Exception {
    job.named("backlog", 4).define(JOB);
    Servers.broker().create("backlog-2", 1);
    try (Producer<String, String> producer =
        Servers.broker().producer(Map.of("linger.ms", "50", "batch.size", "200000"))) {
      for (int n = 0; n < EVENTS; n++) {
        producer.send(event("backlog", 0, n, 0));
        producer.send(event("backlog", 1, n, DAY + 1));
        producer.send(event("backlog", 2, n, DAY + 2));
        producer.send(event("backlog-2", 0, n, DAY + 3));
      }
    }

    long aligned = largestCheckpoint("--alignBacklogs=true");
    var rows = Files.readAllLines(job.folder().resolve("runs.csv")).stream().sorted().toList();
    long unaligned = largestCheckpoint("--alignBacklogs=false");

    System.out.printf("largest checkpoint: %,d bytes aligned, %,d not%n", aligned, unaligned);
    assertThat(rows.size(), is(1 + 4 * EVENTS / 10_000));
    assertThat(
        Files.readAllLines(job.folder().resolve("runs.csv")).stream().sorted().toList(), is(rows));
    // If even one of the three did not wait, the gain would be less than this.
    assertThat((double) unaligned / aligned, greaterThan(2.5));
  }

  private static ProducerRecord<String, String> event(String topic, int part, int n, long ahead) {
    String json = "{\"ts\":" + (START + ahead + 10L * n) + ",\"k\":" + n % 4 + ",\"n\":" + n + "}";
    return new ProducerRecord<>(topic, part, null, json);
  }

  private long largestCheckpoint(String alignment) throws Exception {
    String output =
        job.run(
                alignment,
                "--runner=FlinkRunner",
                "--flinkMaster=" + Servers.flink().master(),
                "--parallelism=2",
                "--checkpointingInterval=300",
                "--stateBackend=filesystem",
                "--stateBackendStoragePath=" + job.folder().resolve("checkpoints"),
                "--fresh")
            .succeed();
    assertThat(
        output, containsString(String.format(Locale.ROOT, "%,d in = %1$,d used;", 4 * EVENTS)));
    Matcher id = Pattern.compile("Flink job (\\p{XDigit}{32})").matcher(output);
    assertThat(output, id.find(), is(true));
    return Servers.flink()
        .get("/jobs/" + id.group(1) + "/checkpoints")
        .at("/summary/state_size/max")
        .asLong();
  }
}
