package dev.mullion.plan;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.mullion.aggregate.Generation;
import dev.mullion.job.JobException;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /**
   * The same where a source can tell, and never ahead of the wall clock. A guess that is too late
   * would keep an added aggregate null for good, as it would in a replay of last year's events.
   */
  private final Map<String, Long> seenBefore = new HashMap<>();

  private final long now = System.currentTimeMillis();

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
    return start.started(start.startSteps());
  }

  /**
   * The plan to run where only the cluster can read the savepoint, which must then fit as it is.
   */
  public static JobPlan asWritten(JobPlan plan) {
    return new RunStart(plan, null).started(Map.of());
  }

  private JobPlan started(Map<String, Long> seeFrom) {
    PlanRecords records = new PlanRecords(plan, saved);
    List<Step> steps = new ArrayList<>();
    Map<String, List<Generation>> aggregates = new TreeMap<>();
    Map<String, Map<String, String>> freeSettings = new TreeMap<>();
    for (Step step : plan.steps()) {
      freeSettings.put(step.name(), records.freeSettings(step));
      if (step.operation() instanceof Aggregating operation) {
        long since =
            operation.beginsByTheClock()
                ? seenBefore.getOrDefault(step.name(), MIN_TIME)
                : MIN_TIME;
        List<Generation> all = records.generations(step, operation.compute(), since);
        aggregates.put(step.name(), all);
        steps.add(step.with(operation.with(operation.compute().continuing(all))));
      } else {
        steps.add(step);
      }
    }
    List<PlannedSink> sinks = new ArrayList<>();
    Map<String, Set<String>> sinkFields = new TreeMap<>();
    for (PlannedSink sink : plan.sinks()) {
      Set<String> fields = records.fieldsEverOf(sink);
      sinkFields.put(sink.name(), fields);
      sinks.add(sink.afterHaving(fields));
    }
    var history =
        new JobHistory(
            List.copyOf(entries),
            seeFrom,
            stepsKeyedAsWritten(),
            aggregates,
            freeSettings,
            sinkFields);
    return plan.started(sources, history).continuing(steps, sinks);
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
      Optional<Source.Start> told =
          source
              .source()
              .start(
                  source.demand(),
                  saved == null ? List.of() : saved.positions().getOrDefault(name, List.of()));
      // A live source's times do not run ahead of the wall clock.
      Source.Start start =
          told.orElse(
              new Source.Start(MIN_TIME, resumed ? requireNonNull(saved).takenAt() : MIN_TIME));
      seenBefore.put(name, Math.min(now, told.map(Source.Start::readBefore).orElse(MIN_TIME)));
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
      long seen = step.inputs().stream().mapToLong(seenBefore::get).max().orElseThrow();
      seenBefore.put(step.name(), step.inProcessingTime() ? now : seen);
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
    return saved != null && saved.steps().containsKey(step.name());
  }

  private long savedSeeFrom(Step step) {
    JobHistory history = requireNonNull(saved).history();
    return history == null ? MIN_TIME : history.stepsSeeFrom().getOrDefault(step.name(), MIN_TIME);
  }
}
