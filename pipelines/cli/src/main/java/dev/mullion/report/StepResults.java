package dev.mullion.report;

import dev.mullion.flow.Shape;
import dev.mullion.plan.Plan;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.step.Step;
import dev.mullion.transforms.event.Event;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What the report shows of one step: charts of its numbers, and its last rows. */
final class StepResults implements Gatherer {
  private static final int LAST_ROWS = 8;
  private static final Set<String> NOT_RESULTS =
      Set.of("window_start", "window_end", "complete", "pane", "revision", "rank");

  private final String name;
  private final Trends trends;
  private final Sample last = new Sample(LAST_ROWS);

  StepResults(Step step, Plan plan) {
    name = step.name();
    Shape shape = step.shape();

    trends =
        new Trends(
            KeyFields.of(shape.keptKeyFields()),
            chartedFields(step, plan),
            shape.windows() != null);
  }

  /** Whether a step computes something, or is what a sink reads. */
  static boolean areShown(Step step, Plan plan) {
    return plan.isRead(step.name())
        || Objects.requireNonNull(plan.job().steps().get(step.name())).has("compute");
  }

  /** Those that the step made come first, since only the first few are charted. */
  private static List<String> chartedFields(Step step, Plan plan) {
    Shape shape = step.shape();
    List<String> inherited =
        Objects.requireNonNull(plan.streams().get(step.from())).fields().known();
    return shape.fields().known().stream()
        .filter(field -> !NOT_RESULTS.contains(field) && !shape.keyFields().contains(field))
        .sorted(Comparator.comparing(inherited::contains))
        .toList();
  }

  @Override
  public void add(List<Event<Row>> batch) {
    trends.add(batch);
    last.add(batch);
  }

  Page.Results digest(Cells cells) {
    return new Page.Results(name, trends.digest(cells), last.digest(cells));
  }
}
