package dev.mullion.cluster.audit;

import static dev.mullion.cluster.audit.Finding.Kind.MISPLACED;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The events that the job says were late. Which borderline events those are differs from run to
 * run, so the job's word is taken wherever the manual allows it.
 */
final class LateEvents {
  private record Verdict(String step, String origin) {}

  private final Map<Verdict, JsonNode> unclaimed = new LinkedHashMap<>();
  private final Expected stream = new Expected("step origin", "reason");
  private final Consumer<Finding> findings;

  LateEvents(List<JsonNode> rows, Consumer<Finding> findings) {
    this.findings = findings;
    for (JsonNode row : rows) {
      Verdict verdict = new Verdict(row.path("step").asText(), row.path("origin").asText());
      // A second row is found when its sink is compared with the stream.
      if (unclaimed.putIfAbsent(verdict, row) == null) {
        stream.add(verdict.step(), verdict.origin(), row.path("reason").asText());
      }
    }
  }

  /** What every sink of {@code late} must agree on. */
  Expected stream() {
    return stream;
  }

  /** Checks the step's verdicts, and returns the rest of its events. Call it once for each step. */
  Taken takenBy(Step step, List<Event> events) {
    Taken taken = new Taken(new ArrayList<>(), new HashMap<>());
    for (Event event : events.stream().filter(step.reads()).toList()) {
      JsonNode row = unclaimed.remove(new Verdict(step.name(), event.origin()));
      if (row == null) {
        taken.events().add(event);
        if (step.whollyLateFrom().applyAsLong(event)
            <= event.highestBefore() - Input.HOPELESS.toMillis()) {
          report(step, event, "is hopelessly behind, and is not reported late");
        }
        continue;
      }
      // No watermark that an event meets can be past that of its own partition.
      long watermark =
          Math.min(
              Values.time(row.path("watermark")).toEpochMilli(),
              event.highestBefore() - Input.LAG.toMillis());
      boolean partly = row.path("reason").asText().equals("partly_late");
      if (watermark < step.lateFrom().applyAsLong(event)) {
        report(step, event, "was on time, and is reported late: " + row);
      } else if (partly != (watermark < step.whollyLateFrom().applyAsLong(event))) {
        report(step, event, "has a reason that its watermark does not bear out: " + row);
      }
      if (partly) {
        taken.events().add(event);
        taken.partlyLate().put(event, watermark);
      }
    }
    return taken;
  }

  /** Once every step has had its turn, what is left is late for a step that never read it. */
  void reportUnclaimed() {
    unclaimed.forEach(
        (verdict, row) ->
            findings.accept(
                new Finding(MISPLACED, verdict.step(), "this is not the step's event: " + row)));
  }

  private void report(Step step, Event event, String what) {
    String which =
        "the event %d (%s at %s, after %s) "
            .formatted(
                event.id(),
                event.origin(),
                Instant.ofEpochMilli(event.time()),
                Instant.ofEpochMilli(event.highestBefore()));
    findings.accept(new Finding(MISPLACED, step.name(), which + what));
  }
}
