package dev.mullion.advise;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.row.Row;
import dev.mullion.source.Source;
import dev.mullion.step.StepPreview;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads each of a job's sources in arrival order, and says what lag it needs. */
public final class Advisor {
  /** How many events are read of a source that has no end, unless the user says otherwise. */
  private static final long LIVE_SAMPLE = 1_000_000;

  private final JobPlan plan;
  private final OptionalLong limit;
  private final Instant now;

  /**
   * Prepares to advise on a plan that has been checked.
   *
   * @param limit the most events to read of each source; by default, all of one that ends
   * @param now the time by which to judge that an event lies in the future
   */
  public Advisor(JobPlan plan, OptionalLong limit, Instant now) {
    this.plan = plan;
    this.limit = limit;
    this.now = now;
  }

  public String advice() {
    return plan.sources().stream()
        .map(source -> adviceOn(source).text())
        .collect(Collectors.joining("\n"));
  }

  /** The lag for the job's first source; empty if it has no events, or they are in no order. */
  public Optional<Duration> recommendedLag() {
    return adviceOn(plan.sources().get(0)).recommendedLag();
  }

  private Advice adviceOn(PlannedSource planned) {
    Source source = planned.source();

    List<Branch> branches = new ArrayList<>();
    addBranches(planned.name(), event -> List.of(event.value()), branches);

    long maxJump =
        planned.disorderAt().apply(source.lag().orElse(Duration.ZERO).toMillis()).maxJumpMillis();

    // The generator is read faster than it would run, and so gets ahead of the wall clock.
    long present = planned.kind().equals("generate") ? Event.MAX_TIME : now.toEpochMilli();
    var survey =
        new Survey(
            branches,
            new LagTable(Lags.including(source.lag()), planned.disorderAt(), branches.size()),
            new Clocks(maxJump, present),
            planned.kind().equals("kafka"),
            limit.orElse(
                source.timing().kind() == Timing.Kind.LIVE ? LIVE_SAMPLE : Long.MAX_VALUE));
    source.scan(planned.demand(), survey);
    survey.finish();
    return new Advice(planned, survey, plan.zone());
  }

  /** Follows the stream {@code from} through stateless steps to each stateful one. */
  private void addBranches(
      String from, Function<Event<Row>, List<Row>> before, List<Branch> found) {
    for (Step step : plan.steps()) {
      // In a join, or on the wall clock, this source alone does not decide what is late.
      if (step.from().contains(from)
          && step.operation().otherInputs().isEmpty()
          && !step.inProcessingTime()) {
        StepPreview preview = new StepPreview(step);
        if (step.operation() instanceof StepOperation.Stateful stateful) {
          found.add(
              new Branch(
                  step.name(),
                  then(before, preview::arriving),
                  step.key().fields().byValue(),
                  stateful::lateFrom));
        } else {
          addBranches(step.name(), then(before, preview::results), found);
        }
      }
    }
  }

  private static Function<Event<Row>, List<Row>> then(
      Function<Event<Row>, List<Row>> before, BiFunction<Row, Event<Row>, List<Row>> step) {
    return event -> {
      List<Row> rows = before.apply(event);
      return rows.size() == 1
          ? step.apply(rows.get(0), event)
          : rows.stream().flatMap(row -> step.apply(row, event).stream()).toList();
    };
  }
}
