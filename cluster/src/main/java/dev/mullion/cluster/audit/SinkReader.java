package dev.mullion.cluster.audit;

import static dev.mullion.cluster.audit.Finding.Kind.CONTRADICTED;
import static dev.mullion.cluster.audit.Finding.Kind.REPEATED;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Does with a sink's rows what the manual tells their reader to do, and no more. */
final class SinkReader {
  private SinkReader() {}

  /** The rows that stand in the end. */
  static List<JsonNode> resolve(Outlet outlet, List<JsonNode> rows, Consumer<Finding> findings) {
    if (outlet.medium().isExactlyOnce()) {
      reportRepeats(outlet, rows, findings);
    }
    List<JsonNode> kept =
        switch (outlet.medium()) {
          case TABLE -> rows;
          case TOPIC, TOPIC_ONCE -> lastOfEachId(rows);
          case FILES, FILES_ONCE, HTTP -> highestRevisions(outlet, rows, findings);
        };
    return kept.stream().filter(row -> !row.path("pane").asText().equals("retract")).toList();
  }

  private static void reportRepeats(
      Outlet outlet, List<JsonNode> rows, Consumer<Finding> findings) {
    Set<String> seen = new HashSet<>();
    for (JsonNode row : rows) {
      if (!seen.add(revision(outlet, row) + " " + id(row))) {
        findings.accept(new Finding(REPEATED, outlet.name(), row.toString()));
      }
    }
  }

  private static List<JsonNode> lastOfEachId(List<JsonNode> rows) {
    Map<String, JsonNode> last = new LinkedHashMap<>();
    rows.forEach(row -> last.put(id(row), row));
    return List.copyOf(last.values());
  }

  /** These sinks keep no order, so a reader cannot choose between two rows of one revision. */
  private static List<JsonNode> highestRevisions(
      Outlet outlet, List<JsonNode> rows, Consumer<Finding> findings) {
    Map<String, JsonNode> highest = new LinkedHashMap<>();
    rows.forEach(
        row ->
            highest.merge(
                id(row), row, (a, b) -> revision(outlet, b) > revision(outlet, a) ? b : a));
    for (JsonNode row : rows) {
      JsonNode kept = highest.getOrDefault(id(row), row);
      if (revision(outlet, row) == revision(outlet, kept) && !row.equals(kept)) {
        findings.accept(
            new Finding(CONTRADICTED, outlet.name(), "one revision is " + kept + " and " + row));
      }
    }
    return List.copyOf(highest.values());
  }

  private static String id(JsonNode row) {
    return row.path("result_id").asText();
  }

  private static long revision(Outlet outlet, JsonNode row) {
    boolean taken = Steps.WITH_A_REVISION_OF_THEIR_OWN.contains(outlet.from());
    return row.path(taken ? "result_revision" : "revision").asLong();
  }
}
