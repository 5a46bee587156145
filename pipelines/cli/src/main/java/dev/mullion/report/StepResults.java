package dev.mullion.report;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** What the report shows of one step: charts of its numbers, and its last rows. */
final class StepResults implements Gatherer {
  private static final int LAST_ROWS = 8;
  private static final Set<String> NOT_RESULTS =
      Set.of("window_start", "window_end", "complete", "pane", "revision", "rank");

  private final String name;
  private final Trends trends;
  private final Sample last = new Sample(LAST_ROWS);

  StepResults(Step step, JobPlan plan) {
    name = step.name();
    trends =
        new Trends(
            KeyFields.of(step.shape().keyFieldsIn(step.schema())),
            chartedFields(step, plan),
            step.shape().windows() != null);
  }

  /** Whether a step computes something, or is what a sink reads. */
  static boolean areShown(Step step, JobPlan plan) {
    return plan.isRead(step.name()) || step.fingerprint().settings().containsKey("compute");
  }

  /** Those that the step made come first, since only the first few are charted. */
  private static List<String> chartedFields(Step step, JobPlan plan) {
    List<String> inherited = plan.schemaOf(step.from().get(0)).names();
    return step.schema().names().stream()
        .filter(field -> !NOT_RESULTS.contains(field) && !step.shape().keyFields().contains(field))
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
