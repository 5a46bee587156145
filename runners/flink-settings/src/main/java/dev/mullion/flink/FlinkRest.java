package dev.mullion.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** The few questions that Mullion puts to Flink's REST API. */
final class FlinkRest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TIMEOUT_MILLIS = 30_000;

  private static final Set<String> ALIVE = Set.of("CREATED", "RUNNING", "RESTARTING");

  /** Flink refuses a request line of more than 4,096 bytes. */
  private static final int METRICS_PER_REQUEST = 10;

  /** One metric of one operator, over all of its subtasks. */
  record Metric(String id, long sum, long max) {}

  private final URI address;

  FlinkRest(URI address) {
    this.address = address;
  }

  URI address() {
    return address;
  }

  String version() throws IOException {
    return get("/config").path("flink-version").asText();
  }

  Map<String, String> settings() throws IOException {
    Map<String, String> settings = new HashMap<>();
    for (JsonNode entry : get("/jobmanager/config")) {
      settings.put(entry.path("key").asText(), entry.path("value").asText());
    }
    return settings;
  }

  /** The id of a job of this name that has not begun to end, and whose plan shows {@code label}. */
  Optional<String> runningJob(String name, String label) throws IOException {
    for (JsonNode job : get("/jobs/overview").path("jobs")) {
      String id = job.path("jid").asText();
      if (job.path("name").asText().equals(name)
          && ALIVE.contains(job.path("state").asText())
          && get("/jobs/" + id + "/plan").toString().contains(label)) {
        return Optional.of(id);
      }
    }
    return Optional.empty();
  }

  /** The job's metrics whose ids, of the form {@code operator.metric}, are {@code wanted}. */
  List<Metric> metrics(String jobId, Predicate<String> wanted) throws IOException {
    List<Metric> metrics = new ArrayList<>();
    for (JsonNode vertex : get("/jobs/" + jobId).path("vertices")) {
      String path =
          "/jobs/%s/vertices/%s/subtasks/metrics".formatted(jobId, vertex.path("id").asText());
      List<String> ids =
          get(path).findValuesAsText("id").stream()
              .filter(wanted)
              .map(id -> URLEncoder.encode(id, UTF_8))
              .toList();
      for (int from = 0; from < ids.size(); from += METRICS_PER_REQUEST) {
        List<String> some = ids.subList(from, Math.min(ids.size(), from + METRICS_PER_REQUEST));
        for (JsonNode metric : get(path + "?agg=sum,max&get=" + String.join(",", some))) {
          metrics.add(
              new Metric(
                  metric.path("id").asText(),
                  metric.path("sum").asLong(),
                  metric.path("max").asLong()));
        }
      }
    }
    return metrics;
  }

  /** The full size of the job's last completed checkpoint, if it has made one. */
  OptionalLong checkpointBytes(String jobId) throws IOException {
    JsonNode found = get("/jobs/" + jobId + "/metrics?get=lastCheckpointFullSize");
    long bytes = found.path(0).path("value").asLong(-1);
    return bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
  }

  private JsonNode get(String path) throws IOException {
    // Flink's own client takes no proxy either.
    URLConnection connection = address.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream body = connection.getInputStream()) {
      return JSON.readTree(body);
    }
  }
}
