package dev.mullion.cluster.audit;

import static dev.mullion.cluster.audit.Finding.Kind.CONTRADICTED;
import static dev.mullion.cluster.audit.Finding.Kind.MISPLACED;
import static dev.mullion.cluster.audit.Finding.Kind.MISSING;
import static dev.mullion.cluster.audit.Finding.Kind.UNTESTED;
import static dev.mullion.cluster.audit.Finding.Kind.WRONG;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Compares what a reader of each sink ends with, and what the input calls for. */
public final class Audit {
  /** The steps with early panes whose last pane comes when a window closes. */
  private static final Set<String> CLOSED_BY_A_PANE = Set.of("fixed", "sessions");

  private final Evidence evidence;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<String, Expected> expected = new HashMap<>();
  private final Map<String, Taken> taken = new HashMap<>();
  private long rowsRead;
  private long resultsChecked;

  /** What an audit found, and how much it looked at. */
  public record Report(
      List<Finding> findings, long events, long late, long rowsRead, long resultsChecked) {}

  private Audit(Evidence evidence) {
    this.evidence = evidence;
  }

  /** The first of the {@code outlets} that reads {@code late} says which events were late. */
  public static Report of(Evidence evidence, List<Outlet> outlets) throws IOException {
    return new Audit(evidence).run(outlets);
  }

  private Report run(List<Outlet> outlets) throws IOException {
    Input input = evidence.input();
    Outlet witness =
        outlets.stream().filter(outlet -> outlet.from().equals("late")).findFirst().orElseThrow();
    // This sink's own faults are found below, with the others'.
    List<JsonNode> lateRows = SinkReader.resolve(witness, evidence.rows(witness), finding -> {});
    expect(input, new LateEvents(lateRows, findings::add));
    for (Outlet outlet : outlets) {
      List<JsonNode> written = evidence.rows(outlet);
      List<JsonNode> rows = SinkReader.resolve(outlet, written, findings::add);
      rowsRead += written.size();
      compare(outlet, rows);
      placeEvents(outlet, rows);
    }
    return new Report(findings, input.events().size(), lateRows.size(), rowsRead, resultsChecked);
  }

  private void expect(Input input, LateEvents late) {
    for (Step step : Steps.OF_THE_SOURCE) {
      Taken its = late.takenBy(step, input.events());
      taken.put(step.name(), its);
      expected.put(step.name(), step.results().apply(its));
      if (step.equals(Steps.FIXED)) {
        Steps.AFTER_FIXED.forEach((name, results) -> expected.put(name, results.apply(its)));
      }
    }
    late.reportUnclaimed();
    expected.put("late", late.stream());

    Expected rejected = new Expected("origin", "reason");
    input.unusable().forEach(rejected::add);
    input.events().stream()
        .filter(Steps.FIXED.reads().negate())
        .forEach(event -> rejected.add(event.origin(), "bad_value"));
    expected.put("rejected", rejected);
  }

  private void compare(Outlet outlet, List<JsonNode> rows) {
    Expected wanted = expected.get(outlet.from());
    if (wanted == null || wanted.rows().isEmpty()) {
      report(UNTESTED, outlet, "the input calls for no row");
      return;
    }
    resultsChecked += wanted.rows().size();
    Map<String, JsonNode> held = new HashMap<>();
    for (JsonNode row : rows) {
      String identity = Values.of(row, wanted.identity());
      String content = wanted.rows().get(identity);
      JsonNode rival = held.put(identity, row);
      if (content == null) {
        report(CONTRADICTED, outlet, "there is no such result, yet this stands: " + row);
      } else if (rival != null) {
        report(CONTRADICTED, outlet, "one result stands as " + rival + " and as " + row);
      } else if (!content.equals(Values.of(row, wanted.content()))) {
        report(WRONG, outlet, identity + " should have " + content + ", and is " + row);
      } else if (CLOSED_BY_A_PANE.contains(outlet.from())
          && row.path("pane").asText().equals("early")) {
        report(MISSING, outlet, "the window has closed, and its last pane is " + row);
      }
    }
    wanted
        .rows()
        .forEach(
            (identity, content) -> {
              if (!held.containsKey(identity)) {
                report(MISSING, outlet, identity + " " + content);
              }
            });
  }

  /**
   * Where rows list their events as {@code ids}, names each event that is not in just one place.
   */
  private void placeEvents(Outlet outlet, List<JsonNode> rows) {
    Taken its = taken.get(outlet.from());
    if (its == null || rows.stream().noneMatch(row -> row.has("ids"))) {
      return;
    }
    Map<Long, Integer> surplus = new TreeMap<>();
    rows.forEach(row -> row.path("ids").forEach(id -> surplus.merge(id.asLong(), 1, Integer::sum)));
    its.events().forEach(event -> surplus.merge(event.id(), -1, Integer::sum));
    surplus.forEach(
        (id, extra) -> {
          if (extra < 0) {
            report(MISPLACED, outlet, "the event " + id + " is neither counted nor set aside");
          } else if (extra > 0) {
            report(
                MISPLACED,
                outlet,
                "the event " + id + " is counted, and is also in another row or set aside");
          }
        });
  }

  private void report(Finding.Kind kind, Outlet outlet, String detail) {
    findings.add(new Finding(kind, outlet.name(), detail));
  }
}
