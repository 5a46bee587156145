package dev.mullion.plan;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Takes a job up where its checkpoint left it, or anew, and notes what its steps will not see. */
public final class RunStart {
  private final @Nullable SavedJob saved;
  private final JobPlan plan;
  private final List<SourceEntry> entries;
  private final List<PlannedSource> sources = new ArrayList<>();

  /** For each source and step, the time before which a step added to it now would miss rows. */
  private final Map<String, Long> goneBefore = new HashMap<>();

  /** The sources and steps that rest on a source which has skipped events. */
  private final Set<String> incomplete = new TreeSet<>();

  private RunStart(JobPlan plan, @Nullable SavedJob saved) {
    this.saved = saved;
    this.plan = plan;
    this.entries = new ArrayList<>(saved == null ? List.of() : earlierSources(plan, saved));
    plan.sources().forEach(source -> sources.add(source.numbered(numberOf(source))));
  }

  /**
   * Returns the plan to run, with its {@link JobPlan#history}. This asks the sources' servers.
   *
   * @param plan one that has been checked
   * @param saved what the run resumes from, or null for a new start
   */
  public static JobPlan of(JobPlan plan, @Nullable SavedJob saved) {
    RunStart start = new RunStart(plan, saved);
    start.startSources();
    return plan.started(
        start.sources,
        new JobHistory(
            List.copyOf(start.entries), start.startSteps(), start.stepsKeyedAsWritten()));
  }

  /**
   * A source keeps the number that it had in earlier runs, wherever it now stands in the job, and a
   * new source gets one that none has had.
   */
  private int numberOf(PlannedSource source) {
    SourceEntry entry = plan.history().sources().get(source.number());
    for (int number = 0; number < entries.size(); number++) {
      if (entries.get(number).isSameSource(entry)) {
        return number;
      }
    }
    entries.add(entry);
    return entries.size() - 1;
  }

  private static List<SourceEntry> earlierSources(JobPlan plan, SavedJob saved) {
    if (saved.history() != null) {
      return saved.history().sources();
    }
    // Format 1 numbers the sources in the job's order, and does not record that order.
    List<SourceEntry> kept =
        plan.history().sources().stream()
            .filter(source -> saved.sources().contains(source.name()))
            .toList();
    if (kept.isEmpty()) {
      return new TreeSet<>(saved.sources())
          .stream().map(name -> new SourceEntry(name, name, MIN_TIME)).toList();
    }
    if (kept.size() < saved.sources().size()) {
      throw new JobException(
          "cannot resume from the savepoint: it has format 1, which does not record the order of its sources (%s). Resume it once with all of them, in their old order; they may be removed after the next checkpoint"
              .formatted(String.join(", ", new TreeSet<>(saved.sources()))));
    }
    return kept;
  }

  private void startSources() {
    for (PlannedSource source : sources) {
      String name = source.name();
      boolean resumed = saved != null && saved.sources().contains(name);
      Source.Start start =
          source
              .source()
              .start(
                  source.demand(),
                  saved == null ? List.of() : saved.positions().getOrDefault(name, List.of()))
              // A live source's times do not run ahead of the wall clock.
              .orElse(
                  new Source.Start(MIN_TIME, resumed ? requireNonNull(saved).takenAt() : MIN_TIME));
      int number = source.number();
      SourceEntry earlier = entries.get(number);
      long missingBefore = Math.max(earlier.missingBefore(), start.missingBefore());
      entries.set(number, new SourceEntry(name, earlier.input(), missingBefore));
      goneBefore.put(name, start.readBefore());
      if (missingBefore != MIN_TIME) {
        incomplete.add(name);
      }
    }
  }

  private Map<String, Long> startSteps() {
    long now = System.currentTimeMillis();
    Map<String, Long> seeFrom = new TreeMap<>();
    for (Step step : plan.steps()) {
      long gone = step.inputs().stream().mapToLong(goneBefore::get).max().orElseThrow();
      if (step.inputs().stream().anyMatch(incomplete::contains)) {
        incomplete.add(step.name());
      }
      if (step.inProcessingTime() && (gone != MIN_TIME || incomplete.contains(step.name()))) {
        gone = now;
      }
      goneBefore.put(step.name(), gone);
      if (step.isStateful()) {
        seeFrom.put(step.name(), isResumed(step) ? savedSeeFrom(step) : gone);
      }
    }
    return seeFrom;
  }

  private Set<String> stepsKeyedAsWritten() {
    JobHistory history = saved == null ? null : saved.history();
    return plan.steps().stream()
        .filter(step -> step.isStateful() && isResumed(step))
        .map(Step::name)
        .filter(name -> history == null || history.stepsKeyedAsWritten().contains(name))
        .collect(toCollection(TreeSet::new));
  }

  private boolean isResumed(Step step) {
    return saved != null && saved.steps().contains(step.name());
  }

  private long savedSeeFrom(Step step) {
    JobHistory history = requireNonNull(saved).history();
    return history == null ? MIN_TIME : history.stepsSeeFrom().getOrDefault(step.name(), MIN_TIME);
  }
}
