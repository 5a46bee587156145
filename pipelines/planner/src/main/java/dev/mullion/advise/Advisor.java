package dev.mullion.advise;

import dev.mullion.job.Settings;
import dev.mullion.plan.Plan;
import dev.mullion.plan.PlannedSource;
import dev.mullion.row.Row;
import dev.mullion.source.Source;
import dev.mullion.step.Step;
import dev.mullion.time.Disorder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads each of a job's sources in arrival order, and says what lag it needs. */
public final class Advisor {
  /** How many events are read of a source that has no end, unless the user says otherwise. */
  private static final long LIVE_SAMPLE = 1_000_000;

  private final Plan plan;
  private final OptionalLong limit;
  private final Instant now;

  /**
   * Prepares to advise on a plan that has been checked.
   *
   * @param limit the most events to read of each source; by default, all of one that ends
   * @param now the time by which to judge that an event lies in the future
   */
  public Advisor(Plan plan, OptionalLong limit, Instant now) {
    this.plan = plan;
    this.limit = limit;
    this.now = now;
  }

  public String advice() {
    return plan.sources().stream().map(this::adviceOn).collect(Collectors.joining("\n"));
  }

  private String adviceOn(PlannedSource planned) {
    Source source = planned.source();
    Settings settings = Objects.requireNonNull(plan.job().sources().get(planned.name()));
    List<Branch> branches = new ArrayList<>();
    addBranches(planned.name(), event -> List.of(event.value()), branches);

    long maxJump =
        Disorder.withLag(settings, source.lag().orElse(Duration.ZERO).toMillis()).maxJumpMillis();

    // The generator is read faster than it would run, and so gets ahead of the wall clock.
    long present = settings.has("generate") ? Event.MAX_TIME : now.toEpochMilli();
    var survey =
        new Survey(
            branches,
            new LagTable(
                Lags.including(source.lag()),
                lag -> Disorder.withLag(settings, lag),
                branches.size()),
            new Clocks(maxJump, present),
            settings.has("kafka"),
            limit.orElse(
                source.timing().kind() == Timing.Kind.LIVE ? LIVE_SAMPLE : Long.MAX_VALUE));
    source.scan(planned.demand(), survey);
    survey.finish();
    return new Advice(planned, survey, plan.job().zone()).text();
  }

  /** Follows the stream {@code from} through stateless steps to each stateful one. */
  private void addBranches(
      String from, Function<Event<Row>, List<Row>> before, List<Branch> found) {
    for (Step step : plan.steps()) {
      if (step.from().equals(from) && step.followsItsInputsTime()) {
        Function<Event<Row>, List<Row>> after = event -> through(step, before.apply(event), event);
        if (step.isStateful()) {
          found.add(new Branch(step.name(), after, step.key().byValue(), step::lateFrom));
        } else {
          addBranches(step.name(), after, found);
        }
      }
    }
  }

  private static List<Row> through(Step step, List<Row> rows, Event<Row> event) {
    return rows.size() == 1
        ? step.preview(rows.get(0), event)
        : rows.stream().flatMap(row -> step.preview(row, event).stream()).toList();
  }
}
