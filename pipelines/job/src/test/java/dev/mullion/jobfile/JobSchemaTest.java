package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.mullion.job.JobException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.Test;

/** Keeps conf/job.schema.json true to what the planner takes. */
public class JobSchemaTest {
  private static final Path CONF = Path.of("../../conf");
  private static final String FILE = "sources: {s: {file: a.csv, time: ts}}\n";
  private static final String LIVE = "sources: {s: {generate: {}, lag: 1s}}\n";
  private static final String GLOBAL = "window: {type: global}, ";
  private static final String UNKNOWN = "zzzzzzzzzzzz";

  /** For each object of the schema, jobs with a ? where one of its keys would stand. */
  private static final Map<String, List<String>> PLACES =
      Map.ofEntries(
          place("", "?: 1"),
          place("/s3", FILE + "s3: {?: 1}"),
          place(
              "source",
              source("file: a, ?: 1"),
              source("kafka: {}, ?: 1"),
              source("kafka: {}, format: avro, ?: 1"),
              source("kafka: {}, format: protobuf, ?: 1"),
              source("socket: {}, ?: 1"),
              source("generate: {}, ?: 1")),
          place("source/kafka", source("kafka: {?: 1}")),
          place(
              "source/history",
              source(
                  "kafka: {brokers: b:9092, topic: t}, time: {clock: kafka}, lag: 1s, history: {file: a, until: 2020-01-01, time: ts, ?: 1}")),
          place("source/socket", source("socket: {?: 1}")),
          place("source/generate", source("generate: {?: 1}")),
          place("source/time", source("file: a.csv, time: {?: 1}")),
          place(
              "registry",
              source(
                  "kafka: {brokers: b:9092, topic: t}, time: ts, lag: 1s, format: avro, registry: {?: 1}")),
          place("table", FILE + "tables: {t: {?: 1}}"),
          place("step", step("?: 1")),
          place("step/window", step("window: {?: 1}")),
          place("step/window/gap", step("window: {type: session, gap: {?: 1}}")),
          place("step/evict", step(GLOBAL + "evict: {?: 1}")),
          place("step/early", step(GLOBAL + "early: {?: 1}")),
          place("step/running", step("running: {?: 1}")),
          place("step/dedupe", step("dedupe: {?: 1}")),
          place("step/timeout", step("timeout: {?: 1}")),
          place("step/top", step("top: {?: 1}")),
          place("step/join", step("join: {?: 1}")),
          place("step/match", step("match: {?: 1}")),
          place("step/alert", step("alert: {?: 1}")),
          place("step/lookup", step("lookup: {?: 1}")),
          place(
              "sink",
              sink("stdout: true, ?: 1"),
              sink("file: a.csv, ?: 1"),
              LIVE + "sinks: [{file: a.csv, ?: 1}]",
              sink("kafka: {}, ?: 1"),
              sink("kafka: {}, format: avro, ?: 1"),
              sink("http: {}, ?: 1"),
              sink("jdbc: {}, ?: 1")),
          place("sink/kafka", sink("kafka: {?: 1}")),
          place("sink/http", sink("http: {?: 1}")),
          place("sink/jdbc", sink("jdbc: {?: 1}")));

  private static Map.Entry<String, List<String>> place(String path, String... jobs) {
    return Map.entry(path, List.of(jobs));
  }

  private static String source(String settings) {
    return "sources: {s: {" + settings + "}}";
  }

  private static String step(String settings) {
    return FILE + "steps: {a: {from: s, " + settings + "}}";
  }

  private static String sink(String settings) {
    return FILE + "sinks: [{" + settings + "}]";
  }

  private static String schemaText() throws IOException {
    return Files.readString(CONF.resolve("job.schema.json"));
  }

  @Test
  public void hasExactlyTheKeysThatThePlannerTakes() throws IOException {
    JsonNode schema = new ObjectMapper().readTree(schemaText());
    Map<String, Set<String>> described = new TreeMap<>();
    gather("", schema, described);
    schema
        .get("definitions")
        .properties()
        .forEach(e -> gather(e.getKey(), e.getValue(), described));

    Map<String, Set<String>> taken = new TreeMap<>();
    PLACES.forEach(
        (path, jobs) -> {
          for (String job : jobs) {
            String message =
                assertThrows(JobException.class, () -> Plans.of(job.replace("?", UNKNOWN)))
                    .getMessage();
            taken
                .computeIfAbsent(path, absent -> new TreeSet<>())
                .addAll(List.of(message.replaceFirst(".*use one of: ", "").split(", ")));
          }
        });
    // These keys are known there only so that each is refused with a reason of its own.
    taken.get("sink").remove("schema");
    taken.get("source/history").removeAll(Set.of("fields", "lag", "max_jump", "replay"));
    assertThat(described, is(taken));
  }

  private static void gather(String path, JsonNode node, Map<String, Set<String>> keys) {
    node.path("anyOf").forEach(choice -> gather(path, choice, keys));
    for (Map.Entry<String, JsonNode> property : node.path("properties").properties()) {
      keys.computeIfAbsent(path, absent -> new TreeSet<>()).add(property.getKey());
      gather(path + "/" + property.getKey(), property.getValue(), keys);
    }
  }

  @Test
  public void acceptsEveryExampleAndRefusesAMistake() throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(schemaText(), InputFormat.JSON);
    try (Stream<Path> files = Files.list(CONF.resolve("jobs"))) {
      List<Path> jobs =
          files.filter(file -> file.toString().matches(".*(?<!\\.test)\\.yaml")).toList();
      assertThat(jobs.size(), greaterThan(10));
      for (Path job : jobs) {
        assertThat(
            job.toString(), schema.validate(Files.readString(job), InputFormat.YAML), empty());
      }
    }
    assertThat(schema.validate(step("windw: {type: fixed}"), InputFormat.YAML), not(empty()));
    assertThat(schema.validate(step("dedupe: {within: 5}"), InputFormat.YAML), not(empty()));
  }
}
