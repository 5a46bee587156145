package dev.mullion.report;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** What the report shows of one step: charts of its numbers, and its last rows. */
final class StepResults implements Gatherer {
  private static final int LAST_ROWS = 8;

  private final String name;
  private final Trends trends;
  private final Sample last = new Sample(LAST_ROWS);

  StepResults(Step step, List<String> charted, JobPlan plan) {
    name = step.name();
    KeyFields key = KeyFields.of(step.shape().keyFieldsIn(step.schema()));
    trends = new Trends(key, charted, drawnAt(step, plan), plan.zone());
  }

  /** Whether a step computes something, or is what a sink reads. */
  static boolean areShown(Step step, JobPlan plan) {
    return plan.isRead(step.name()) || step.fingerprint().settings().containsKey("compute");
  }

  /**
   * A row of windows that follow one another is drawn at its window's start, so that a day's value
   * is at that day. Any other is drawn at its own time, which for a window is its last instant.
   */
  private static LongUnaryOperator drawnAt(Step step, JobPlan plan) {
    if (step.operation() instanceof WindowOperation window) {
      return window.geometry() instanceof AlignedWindows aligned && !aligned.overlaps()
          ? time -> window.windowsOf(time, 1).get(0).getStartMillis()
          : LongUnaryOperator.identity();
    }
    return plan.steps().stream()
        .filter(before -> before.name().equals(step.from().get(0)))
        .filter(before -> step.shape().windows() != null && !step.inProcessingTime())
        .findFirst()
        .map(before -> drawnAt(before, plan))
        .orElse(LongUnaryOperator.identity());
  }

  @Override
  public void add(List<Event<Row>> batch) {
    trends.add(batch);
    last.add(batch);
  }

  ReportPage.Results digest(CellText cells) {
    return new ReportPage.Results(name, trends.digest(cells), last.digest(cells));
  }
}
