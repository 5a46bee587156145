package dev.mullion.plan;

import dev.mullion.flow.Origins;
import dev.mullion.job.JobException;
import dev.mullion.job.Redactor;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.row.Layout;
import dev.mullion.source.PartOrigins;
import dev.mullion.storage.S3Store;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A job whose every setting has been read and found to work.
 *
 * @param parameters the values of {@code --set}
 * @param shards how many each stateful step has, if the job says
 * @param s3 the store that its {@code s3://} paths are in
 * @param steps each after those that it reads
 * @param sinks none if the caller reads the streams itself, and then every stream counts as read
 * @param history what the run hands on to the next; before a {@link RunStart}, that of a job that
 *     missed nothing
 */
public record JobPlan(
    Path file,
    Map<String, String> parameters,
    ZoneId zone,
    OptionalInt shards,
    Redactor redactor,
    S3Store s3,
    List<PlannedSource> sources,
    List<Step> steps,
    List<PlannedSink> sinks,
    JobHistory history) {
  /** The stream of all late events. A step's own is its name, a dot and this. */
  public static final String LATE = "late";

  /** The stream of all rejected rows. */
  public static final String REJECTED = "rejected";

  /** The fields of the late streams. */
  public static final Layout LATE_LAYOUT =
      Layout.of("step", "reason", "event_time", "watermark", "origin", "event");

  public JobPlan {
    parameters = Map.copyOf(parameters);
    sources = List.copyOf(sources);
    steps = List.copyOf(steps);
    sinks = List.copyOf(sinks);
  }

  /** The name of the stream of {@code step}'s late events. */
  public static String lateOf(String step) {
    return step + "." + LATE;
  }

  /** Whether the stream of this name holds late or rejected rows. */
  public static boolean isSideStream(String name) {
    return name.equals(REJECTED) || name.equals(LATE) || name.endsWith(lateOf(""));
  }

  /** The file's name without its extension. */
  public String name() {
    return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
  }

  /** This plan, for a run that has taken up its sources. */
  public JobPlan started(List<PlannedSource> numbered, JobHistory begun) {
    return new JobPlan(file, parameters, zone, shards, redactor, s3, numbered, steps, sinks, begun);
  }

  /** This plan, with steps and sinks that know what came before them. */
  JobPlan continuing(List<Step> newSteps, List<PlannedSink> newSinks) {
    return new JobPlan(
        file, parameters, zone, shards, redactor, s3, sources, newSteps, newSinks, history);
  }

  /** All that a sink can read: sources, steps, and the late and rejected streams. */
  public Set<String> streamNames() {
    Set<String> names = new LinkedHashSet<>();
    sources.forEach(source -> names.add(source.name()));
    steps.forEach(step -> names.add(step.name()));
    steps.stream().filter(Step::isStateful).forEach(step -> names.add(lateOf(step.name())));
    names.add(LATE);
    names.add(REJECTED);
    return names;
  }

  /** The fields of the source or step of this name. */
  public StreamSchema schemaOf(String name) {
    return Stream.concat(
            sources.stream().filter(it -> it.name().equals(name)).map(PlannedSource::schema),
            steps.stream().filter(it -> it.name().equals(name)).map(Step::schema))
        .findFirst()
        .orElseThrow();
  }

  /** The least that any source or step promises about its events' order and end. */
  public Timing.Kind kind() {
    return Stream.concat(
            sources.stream().map(source -> source.source().timing().kind()),
            steps.stream().map(step -> step.shape().timing().kind()))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /**
   * The settings of each stateful step's {@link StateFingerprint}, without secrets, and the number
   * of shards unless it is the default.
   */
  public Map<String, Map<String, String>> stateSettings() {
    Map<String, Map<String, String>> all = new LinkedHashMap<>();
    for (Step step : steps) {
      if (step.isStateful()) {
        Map<String, String> settings = new LinkedHashMap<>(step.fingerprint().settings());
        settings.replaceAll((name, value) -> redactor.redact(value));
        shards.stream()
            .filter(count -> count != PerKey.DEFAULT_SHARDS)
            .forEach(count -> settings.put("shards", String.valueOf(count)));
        all.put(step.name(), settings);
      }
    }
    return all;
  }

  /**
   * Names the records of every source, and of those that are gone, whose events may still wait in a
   * step. Call it once the sources have been read or scanned.
   */
  public Origins origins() {
    List<PartOrigins> origins = new ArrayList<>();
    for (SourceEntry entry : history.sources()) {
      String input = entry.input();
      origins.add((part, offset) -> input + "/" + part + "@" + offset);
    }
    sources.forEach(source -> origins.set(source.number(), source.source().origins()));
    return new Origins(origins);
  }

  /** Which rows of each source and step are whole, by its name. */
  public Map<String, Coverage> coverage() {
    Map<String, Coverage> all = new HashMap<>();
    for (PlannedSource source : sources) {
      long missingBefore = history.sources().get(source.number()).missingBefore();
      all.put(source.name(), Coverage.lackingBefore(missingBefore));
    }
    for (Step step : steps) {
      long seesFrom = history.stepsSeeFrom().getOrDefault(step.name(), Event.MIN_TIME);
      all.put(step.name(), step.coverage(name -> Objects.requireNonNull(all.get(name)), seesFrom));
    }
    return all;
  }

  /** Whether a sink reads the stream of this name. */
  public boolean isRead(String stream) {
    return sinks.isEmpty() || sinks.stream().anyMatch(sink -> sink.from().equals(stream));
  }

  /** Whether a step reads the source or step of this name. */
  public boolean feedsAStep(String name) {
    return steps.stream().anyMatch(step -> step.inputs().contains(name));
  }

  /** Whether a sink gets {@code step}'s late events, from its own stream or the job's. */
  public boolean readsLateOf(String step) {
    return isRead(LATE) || isRead(lateOf(step));
  }

  /** The steps whose every pane a sink reads, directly or through steps that pass panes on. */
  public Set<String> stepsReadAsPanes() {
    Set<String> read = new HashSet<>();
    sinks.stream().filter(PlannedSink::readsPanes).forEach(sink -> read.add(sink.from()));
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      if (sinks.isEmpty()) {
        read.add(step.name());
      } else if (read.contains(step.name()) && step.operation().readsPanes()) {
        read.addAll(step.from());
      }
    }
    return read;
  }

  /** Refuses what cannot work when the workers are on a cluster. */
  public void checkForCluster() {
    sources.forEach(source -> source.source().checkForCluster());
    sinks.forEach(sink -> sink.sink().checkForCluster());
    if (kind() != Timing.Kind.LIVE) {
      return;
    }
    List<String> unread = new ArrayList<>();
    if (steps.stream().anyMatch(step -> step.isStateful() && !readsLateOf(step.name()))) {
      unread.add(LATE);
    }
    if (!isRead(REJECTED)) {
      unread.add(REJECTED);
    }
    if (!unread.isEmpty()) {
      throw new JobException(
          "%s: a live job on a cluster needs sinks for its %s rows, which would otherwise go to the workers' logs; under sinks, add one with from: %s"
              .formatted(
                  file, String.join(" and ", unread), String.join(" and one with from: ", unread)));
    }
  }
}
