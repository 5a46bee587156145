package dev.mullion.plan;

import dev.mullion.flow.Coverage;
import dev.mullion.flow.Fields;
import dev.mullion.flow.Origins;
import dev.mullion.flow.Shape;
import dev.mullion.flow.SourceFields;
import dev.mullion.job.JobException;
import dev.mullion.job.Settings;
import dev.mullion.row.Rejected;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.file.FileTable;
import dev.mullion.step.LateRows;
import dev.mullion.step.Step;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A job whose every setting has been read and found to work. Making one touches no data; {@link
 * #check} looks at the inputs, and {@link JobPipeline} makes the pipeline.
 */
public final class Plan {
  private final Job job;
  private final Map<String, PlannedSource> sources = new LinkedHashMap<>();
  private final Map<String, FileTable> tables = new LinkedHashMap<>();
  private final Map<String, Step> steps;
  private final Map<String, Shape> streams = new LinkedHashMap<>();
  private final List<PlannedSink> sinks = new ArrayList<>();
  private final boolean observed;
  private SourceNumbers numbers;
  private JobHistory history;

  private Plan(Job job, SourceNumbers numbers, Map<String, Source> standIns, boolean observed) {
    this.job = job;
    this.numbers = numbers;
    this.history = new JobHistory(numbers.entries(), Map.of());
    this.observed = observed;
    job.sources().forEach((name, settings) -> sources.put(name, source(settings, standIns)));
    job.tables().forEach((name, settings) -> tables.put(name, new FileTable(settings, job.zone())));
    steps = StepGraph.read(job, sources, tables);

    sources.forEach((name, source) -> streams.put(name, source.shape()));
    steps.forEach((name, step) -> streams.put(name, step.shape()));
    Shape late = sideStream(Job.LATE, LateRows.LAYOUT.names());
    steps().stream()
        .filter(Step::isStateful)
        .forEach(step -> streams.put(Job.lateOf(step.name()), late));
    streams.put(Job.LATE, late);
    streams.put(Job.REJECTED, sideStream(Job.REJECTED, Rejected.LAYOUT.names()));

    if (observed) {
      streams.values().forEach(shape -> shape.fields().requireAll());
    } else {
      boolean piped = sources().stream().anyMatch(source -> source.source().followsPipe());
      sinks.addAll(new SinkReader(job, streams, kind() == Timing.Kind.LIVE, piped).read());
      job.parameters().refuseUnused();
    }
    // A live job's events may wait in a checkpoint until it is resumed with another sink.
    if (kind() == Timing.Kind.LIVE || sinks.stream().anyMatch(sink -> sink.sink().writesIds())) {
      sources().forEach(source -> source.fields().requireIds());
    }
    if (isRead(Job.REJECTED)) {
      // A row that a step rejects is reported whole.
      sources().forEach(source -> source.fields().requireAll());
    } else if (kind() != Timing.Kind.LIVE) {
      sources().forEach(source -> source.fields().stopAtRejected());
    }
  }

  public static Plan of(Job job) {
    return new Plan(job, new SourceNumbers(job, List.of()), Map.of(), false);
  }

  /**
   * Plans {@code job} for a caller that reads the streams itself. No sink is made, and every stream
   * counts as read.
   *
   * @param standIns sources, by name, to use in place of the job's
   */
  public static Plan withoutSinks(Job job, Map<String, Source> standIns) {
    return new Plan(job, new SourceNumbers(job, List.of()), standIns, true);
  }

  private PlannedSource source(Settings settings, Map<String, Source> standIns) {
    String name = settings.name();
    Source source = standIns.get(name);
    if (source == null) {
      var context =
          new SourceContext(name, numbers.of(name), job.zone(), job.parameters().redactor());
      source =
          ConnectorChoice.of("source", settings, Connectors.sources())
              .getValue()
              .apply(settings, context);
    }
    return new PlannedSource(name, source, new SourceFields());
  }

  private Shape sideStream(String name, List<String> fields) {
    return Shape.of(Fields.exactly(name, fields), List.of(), Timing.of(kind()));
  }

  public Job job() {
    return job;
  }

  public List<PlannedSource> sources() {
    return List.copyOf(sources.values());
  }

  /** The steps, each after those that it reads. */
  public List<Step> steps() {
    return List.copyOf(steps.values());
  }

  public List<PlannedSink> sinks() {
    return List.copyOf(sinks);
  }

  /** All that a sink can read, by name: sources, steps, and the late and rejected streams. */
  public Map<String, Shape> streams() {
    return new LinkedHashMap<>(streams);
  }

  /** The least that any source or step promises about its events' order and end. */
  public Timing.Kind kind() {
    return streams.values().stream()
        .map(shape -> shape.timing().kind())
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** Each stateful step's {@link Step#stateSettings}, by its name, and without secrets. */
  public Map<String, Map<String, String>> stateSettings() {
    Map<String, Map<String, String>> all = new LinkedHashMap<>();
    for (Step step : steps()) {
      if (step.isStateful()) {
        Map<String, String> settings = new LinkedHashMap<>(step.stateSettings());
        settings.replaceAll((name, value) -> job.parameters().redactor().redact(value));
        all.put(step.name(), settings);
      }
    }
    return all;
  }

  /** Names the records of every source. Call it once they have been read or scanned. */
  Origins origins() {
    return numbers.origins(sources());
  }

  int numberOf(String source) {
    return numbers.of(source);
  }

  /** This checked plan, with the source numbers of the runs before it. */
  Plan numberedAs(List<JobHistory.SourceEntry> earlier) {
    SourceNumbers kept = new SourceNumbers(job, earlier);
    if (kept.isSameAs(numbers)) {
      numbers = kept;
      history = new JobHistory(kept.entries(), Map.of());
      return this;
    }
    Plan renumbered = new Plan(job, kept, Map.of(), false);
    renumbered.check(List.of());
    return renumbered;
  }

  /**
   * What the run hands on to the next. Before a {@link RunStart}, that of a job that missed
   * nothing.
   */
  public JobHistory history() {
    return history;
  }

  void begin(JobHistory started) {
    history = started;
  }

  /** Which rows of the stream of this name are whole. */
  Coverage coverageOf(String stream) {
    Map<String, Coverage> all = new HashMap<>();
    sources
        .keySet()
        .forEach(
            name ->
                all.put(
                    name,
                    Coverage.lackingBefore(history.sources().get(numberOf(name)).missingBefore())));
    for (Step step : steps()) {
      long seesFrom = history.stepsSeeFrom().getOrDefault(step.name(), Event.MIN_TIME);
      all.put(step.name(), step.coverage(step.inputs().stream().map(all::get).toList(), seesFrom));
    }
    return all.getOrDefault(stream, Coverage.WHOLE);
  }

  /** Whether a sink reads the stream of this name. */
  public boolean isRead(String stream) {
    return observed || sinks.stream().anyMatch(sink -> sink.from().equals(stream));
  }

  /** Whether a step reads the source or step of this name. */
  public boolean feedsAStep(String name) {
    return steps().stream().anyMatch(step -> step.inputs().contains(name));
  }

  /** Whether a sink gets {@code step}'s late events, from its own stream or the job's. */
  boolean readsLateOf(String step) {
    return isRead(Job.LATE) || isRead(Job.lateOf(step));
  }

  /** Whether a sink reads every pane of {@code step}, directly or through stateless steps. */
  boolean readsPanesOf(String step) {
    return observed
        || sinks.stream().anyMatch(sink -> sink.from().equals(step) && sink.readsPanes())
        || steps().stream()
            .anyMatch(
                next ->
                    !next.isStateful() && next.from().equals(step) && readsPanesOf(next.name()));
  }

  /**
   * Looks at the inputs for what would fail the run, and has each sink check what it will get.
   *
   * @param reports files that the run will write besides its sinks'
   */
  public void check(List<Path> reports) {
    readHeaders();
    boolean askedMore = false;
    List<Step> upstreamFirst = steps();
    for (int i = upstreamFirst.size() - 1; i >= 0; i--) {
      askedMore |= upstreamFirst.get(i).settleFields();
    }
    if (askedMore) {
      readHeaders();
    }

    List<Path> inputs = new ArrayList<>(List.of(job.file()));
    sources().forEach(source -> inputs.addAll(source.source().inputs()));
    tables.values().forEach(table -> inputs.addAll(table.inputs()));
    Overwrites.refuse(inputs, sinks, reports);
    sinks.forEach(sink -> sink.sink().check(sink.feed(new Origins(List.of()))));
  }

  private void readHeaders() {
    for (PlannedSource source : sources()) {
      source.source().check(source.demand()).ifPresent(source.fields()::learn);
    }
    steps().forEach(Step::check);
  }

  /** Refuses what cannot work when the workers are on a cluster. */
  public void checkForCluster() {
    sources().forEach(source -> source.source().checkForCluster());
    sinks.forEach(sink -> sink.sink().checkForCluster());
    if (kind() != Timing.Kind.LIVE) {
      return;
    }
    List<String> unread = new ArrayList<>();
    if (steps().stream().anyMatch(step -> step.isStateful() && !readsLateOf(step.name()))) {
      unread.add(Job.LATE);
    }
    if (!isRead(Job.REJECTED)) {
      unread.add(Job.REJECTED);
    }
    if (!unread.isEmpty()) {
      throw new JobException(
          "%s: a live job on a cluster needs sinks for its %s rows, which would otherwise go to the workers' logs; under sinks, add one with from: %s"
              .formatted(
                  job.file(),
                  String.join(" and ", unread),
                  String.join(" and one with from: ", unread)));
    }
  }
}
