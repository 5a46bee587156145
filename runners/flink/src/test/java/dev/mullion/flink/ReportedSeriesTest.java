package dev.mullion.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.mullion.cli.Main;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** One live job, scraped both through {@code --metrics} and through Flink's Prometheus reporter. */
public class ReportedSeriesTest {
  private static final String JOB =
      """
      sources:
        web orders: {socket: {host: 127.0.0.1, port: %d}, time: ts, lag: 0s, max_jump: never}
      steps:
        größe-1: {from: web orders, where: n > 0, window: {type: fixed, size: 1m}, compute: {total: sum(n)}}
      sinks:
        - {from: größe-1, file: "%2$s/results"}
        - {from: late, file: "%2$s/late"}
        - {from: rejected, file: "%2$s/rejected"}
      """;
  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?m)^(?:flink_taskmanager_job_task_)?(mullion_\\w+)\\{.*?\\b(?:source|step|sink)=\"([^\"]*)\".*\\} (\\S+)$");
  private static final String LAG = "mullion_source_watermark_lag_seconds web orders";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  private CompletableFuture<Integer> run;

  @Test
  public void bothHaveTheSameSeriesFromZero() throws Exception {
    int own = freePort();
    int reporter = freePort();
    try (ServerSocket feed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      start(feed.getLocalPort(), own, reporter);
      await(() -> counters(own).size() == 22 && counters(own).equals(counters(reporter)));
      assertThat(counters(own).values().stream().distinct().toList().toString(), is("[0.0]"));

      try (Socket lines = feed.accept()) {
        send(lines, "00:00:10", 1);
        send(lines, "00:00:20", 0);
        lines.getOutputStream().write("not JSON\n".getBytes(UTF_8));
        send(lines, "00:01:10", 2);
        await(() -> counters(own).get("mullion_sink_rows_total größe-1.to.file") == 1);
        send(lines, "00:00:30", 4);
        await(() -> nonZero(own).equals(expected()) && nonZero(reporter).equals(expected()));

        assertThat(samples(own).get(LAG), greaterThan(365 * 86_400.0));
        assertThat(samples(reporter).get(LAG), greaterThan(365 * 86_400.0));
        await(() -> !page(own).contains("\nmullion_state_bytes 0"));
        assertThat(page(own), containsString("\nmullion_state_bytes "));
        assertThat(page(reporter), containsString("flink_jobmanager_job_lastCheckpointFullSize{"));
      }
      assertThat(run.join(), is(0));
    }
  }

  private static Map<String, Double> expected() {
    return Map.of(
        "mullion_source_events_total web orders", 4.0,
        "mullion_source_rejected_total web orders", 1.0,
        "mullion_step_read_total größe-1", 4.0,
        "mullion_step_used_total größe-1", 2.0,
        "mullion_step_filtered_total größe-1", 1.0,
        "mullion_step_late_total größe-1", 1.0,
        "mullion_step_results_total größe-1", 1.0,
        "mullion_sink_rows_total größe-1.to.file", 1.0,
        "mullion_sink_rows_total late.to.file", 1.0,
        "mullion_sink_rows_total rejected.to.file", 1.0);
  }

  private void start(int feed, int own, int reporter) throws IOException {
    Path root = folder.getRoot().toPath();
    String keys =
        """
        metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
        metrics.reporter.prom.port: %d
        metrics.reporter.prom.filterLabelValueCharacters: false
        """
            .formatted(reporter);
    Files.writeString(root.resolve("config.yaml"), keys);
    Files.writeString(root.resolve("flink-conf.yaml"), keys);
    String[] command = {
      "run",
      Files.writeString(root.resolve("job.yaml"), JOB.formatted(feed, root)).toString(),
      "--metrics=" + own,
      "--runner=FlinkRunner",
      "--parallelism=1",
      "--checkpointingInterval=500",
      "--shutdownSourcesAfterIdleMs=0",
      "--flinkConfDir=" + root
    };
    run =
        CompletableFuture.supplyAsync(() -> Main.execute(command), job -> new Thread(job).start());
  }

  private static void send(Socket lines, String time, int n) throws IOException {
    String line = "{\"ts\": \"2024-01-01T%sZ\", \"n\": %d}\n".formatted(time, n);
    lines.getOutputStream().write(line.getBytes(UTF_8));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat("the job has ended", run.isDone(), is(false));
      Thread.sleep(200);
    }
  }

  private static Map<String, Double> nonZero(int port) {
    Map<String, Double> counters = counters(port);
    counters.values().removeIf(value -> value == 0);
    return counters;
  }

  private static Map<String, Double> counters(int port) {
    Map<String, Double> samples = samples(port);
    samples.keySet().removeIf(key -> !key.contains("_total "));
    return samples;
  }

  /** Each series by its name and owner, summed over the tasks. */
  private static Map<String, Double> samples(int port) {
    Map<String, Double> samples = new TreeMap<>();
    for (Matcher line = SAMPLE.matcher(page(port)); line.find(); ) {
      samples.merge(
          line.group(1) + " " + line.group(2), Double.parseDouble(line.group(3)), Double::sum);
    }
    return samples;
  }

  /** Empty until the server listens. */
  private static String page(int port) {
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics");
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException notYet) {
      return "";
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
