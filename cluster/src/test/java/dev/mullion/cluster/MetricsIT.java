package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;

/** {@code --metrics} on a command that stays attached to a job on the cluster. */
public class MetricsIT {
  private static final String JOB =
      """
      sources:
        orders: {kafka: {brokers: "${brokers}", topic: "${name}"}, time: ts, lag: 0s}
      steps:
        per_minute: {from: orders, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
      sinks:
        - {from: per_minute, file: counts}
        - {from: late, file: late}
        - {from: rejected, file: rejected}
      """;

  @Rule public final Job job = new Job();

  private final int port = Ports.free();

  @Test
  public void theCommandServesWhatTheClusterCounts() throws Exception {
    Child run =
        job.named("metrics", 2)
            .define(JOB)
            .run(
                "--metrics",
                String.valueOf(port),
                "--runner=FlinkRunner",
                "--flinkMaster=" + Servers.flink().master(),
                "--checkpointingInterval=1000",
                "--stateBackendStoragePath=" + job.folder().resolve("checkpoints"));
    Wait.until("the job is submitted", () -> run.output().contains("Flink job "));
    Matcher id = Pattern.compile("Flink job (\\p{XDigit}{32})").matcher(run.output());
    assertThat(run.output(), id.find(), is(true));
    try {
      assertThat(page(), containsString("mullion_source_events_total{source=\"orders\"} 0.0"));
      Topic topic = new Topic("metrics");
      topic.send(0, "{\"ts\": \"2024-01-01T00:00:30Z\"}", "{\"ts\": \"2024-01-01T00:01:10Z\"}");
      topic.send(1, "not JSON");
      for (String sample :
          new String[] {
            "mullion_source_events_total\\{source=\"orders\"\\} 2.0",
            "mullion_source_rejected_total\\{source=\"orders\"\\} 1.0",
            "mullion_step_results_total\\{step=\"per_minute\"\\} 1.0",
            "mullion_source_watermark_lag_seconds\\{source=\"orders\"\\} [0-9.]+E[789]",
            "mullion_state_bytes [1-9].*"
          }) {
        Wait.until(
            "the page has " + sample,
            () -> {
              run.requireAlive();
              return page().lines().anyMatch(line -> line.matches(sample));
            });
      }
    } finally {
      Servers.flink().request("PATCH", "/jobs/" + id.group(1), "");
    }
  }

  private String page() throws Exception {
    URI address = URI.create("http://" + Ports.HOST + ":" + port + "/metrics");
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
