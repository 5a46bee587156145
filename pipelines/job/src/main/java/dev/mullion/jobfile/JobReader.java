package dev.mullion.jobfile;

import dev.mullion.flow.Origins;
import dev.mullion.job.Settings;
import dev.mullion.plan.JobHistory;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.StreamShape;
import dev.mullion.row.Rejected;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.file.FileTable;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Makes the {@link JobPlan} of a job file. Making a reader refuses every mistake in the settings,
 * and touches no data.
 *
 * <p>Which fields rows have shows only gradually: each step asks for some, and then the files'
 * headers answer. All that changes meanwhile stays here, and a plan is a copy of where it stands.
 */
public final class JobReader {
  /** Gives the source to use in place of one of the job's. */
  public interface StandIn {
    Source replace(Source real, Settings settings, SourceContext context);
  }

  private final JobFile job;
  private final List<SourceDraft> sources = new ArrayList<>();
  private final Map<String, FileTable> tables = new LinkedHashMap<>();
  private final List<StepDraft> steps;
  private final List<SinkDraft> sinks = new ArrayList<>();

  /** Reads {@code job}. */
  public static JobReader of(JobFile job) {
    return new JobReader(job, connected(job, (real, settings, context) -> real), true);
  }

  /** Reads {@code job} for a caller that feeds the sources and reads every stream itself. */
  public static JobReader withoutSinks(JobFile job, StandIn standIn) {
    return new JobReader(job, connected(job, standIn), false);
  }

  /**
   * Reads {@code job} for a caller that makes every source and reads every stream. No connector is
   * loaded, so their jars may be absent.
   */
  public static JobReader withoutConnectors(
      JobFile job, BiFunction<Settings, SourceContext, Source> sourceOf) {
    return new JobReader(
        job,
        (settings, number) -> new SourceDraft(job, settings, number, "input", sourceOf),
        false);
  }

  private static BiFunction<Settings, Integer, SourceDraft> connected(
      JobFile job, StandIn standIn) {
    return (entry, number) -> {
      var choice = ConnectorChoice.of("source", entry, Connectors.sources());
      return new SourceDraft(
          job,
          entry,
          number,
          choice.getKey(),
          (settings, context) ->
              standIn.replace(choice.getValue().apply(settings, context), settings, context));
    };
  }

  private JobReader(
      JobFile job, BiFunction<Settings, Integer, SourceDraft> draftOf, boolean readsSinks) {
    this.job = job;
    for (Settings settings : job.sources().values()) {
      sources.add(draftOf.apply(settings, sources.size()));
    }
    job.tables().forEach((name, settings) -> tables.put(name, new FileTable(settings, job.zone())));
    Map<String, StreamDraft> streams = new LinkedHashMap<>();
    sources.forEach(source -> streams.put(source.name(), source.stream()));
    steps = new PlanContext(job, streams, tables).readSteps();
    steps.forEach(step -> streams.put(step.name(), step.stream()));

    Timing.Kind kind =
        streams.values().stream()
            .map(stream -> stream.shape().timing().kind())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    addSideStreams(streams, kind);
    boolean live = kind == Timing.Kind.LIVE;
    if (readsSinks) {
      boolean piped = sources.stream().anyMatch(source -> source.source().followsPipe());
      sinks.addAll(new SinkReader(job, streams, live, piped).read());
      job.parameters().refuseUnused();
    } else {
      streams.values().forEach(stream -> stream.fields().requireAll());
    }
    sources.forEach(source -> askForReports(source.fields(), live));
  }

  private void addSideStreams(Map<String, StreamDraft> streams, Timing.Kind kind) {
    StreamShape shape = StreamShape.of(List.of(), Timing.of(kind));
    var late = new StreamDraft(shape, Fields.exactly(JobPlan.LATE, JobPlan.LATE_LAYOUT.names()));
    steps.stream()
        .filter(StepDraft::isStateful)
        .forEach(step -> streams.put(JobPlan.lateOf(step.name()), late));
    streams.put(JobPlan.LATE, late);
    streams.put(
        JobPlan.REJECTED,
        new StreamDraft(shape, Fields.exactly(JobPlan.REJECTED, Rejected.LAYOUT.names())));
  }

  /** Asks a source for what its rows' ids and rejections need. */
  private void askForReports(SourceFields fields, boolean live) {
    // A live job's events may wait in a checkpoint until it is resumed with another sink.
    if (live || sinks.stream().anyMatch(sink -> sink.sink().writesIds())) {
      fields.requireIds();
    }
    if (sinks.isEmpty() || sinks.stream().anyMatch(sink -> sink.from().equals(JobPlan.REJECTED))) {
      // A row that a step rejects is reported whole.
      fields.requireAll();
    } else if (!live) {
      fields.stopAtRejected();
    }
  }

  /** The plan as far as the settings alone show it. To run one, use {@link #planForRun}. */
  public JobPlan plan() {
    Set<String> typed = new LinkedHashSet<>();
    sources.forEach(source -> typed.addAll(source.fields().typed()));
    return new JobPlan(
        job.file(),
        job.parameters().given(),
        job.zone(),
        job.shards(),
        job.parameters().redactor(),
        job.s3(),
        sources.stream().map(source -> source.plan(typed)).toList(),
        steps.stream().map(step -> step.plan(typed)).toList(),
        sinks.stream().map(sink -> sink.plan(typed)).toList(),
        new JobHistory(sources.stream().map(SourceDraft::entry).toList(), Map.of()));
  }

  /**
   * Looks at the inputs for what would fail the run, has each sink check what it will get, and
   * returns the plan with the fields that the inputs turned out to have. It asks no server.
   *
   * @param reports files that the run will write besides its sinks'
   */
  public JobPlan checkedPlan(List<Path> reports) {
    JobPlan plan = check(reports);
    plan.sources().forEach(source -> source.source().checkFirstRun(source.demand()));
    return plan;
  }

  /** The same for a run, which may ask the sources' servers, and may turn out to be resumed. */
  public JobPlan planForRun(List<Path> reports) {
    sources.forEach(SourceDraft::mayAskServers);
    return check(reports);
  }

  private JobPlan check(List<Path> reports) {
    readHeaders();
    boolean askedMore = false;
    for (int i = steps.size() - 1; i >= 0; i--) {
      askedMore |= steps.get(i).settleFields();
    }
    if (askedMore) {
      readHeaders();
    }

    List<Path> inputs = new ArrayList<>(List.of(job.file()));
    sources.forEach(source -> inputs.addAll(source.source().inputs()));
    tables.values().forEach(table -> inputs.addAll(table.inputs()));
    Overwrites.refuse(inputs, sinks, reports);
    JobPlan plan = plan();
    plan.sinks().forEach(sink -> sink.sink().check(sink.feed(new Origins(List.of()))));
    return plan;
  }

  private void readHeaders() {
    sources.forEach(SourceDraft::readHeader);
    steps.forEach(StepDraft::afterHeaders);
  }
}
