package dev.mullion.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/**
 * What a job's state means, and whose it is. Checkpoints hold it as JSON. Format 1 has only the
 * first two components.
 *
 * @param steps for each stateful step, the settings that shape its state
 * @param operators the ids of the operators whose state matters: sources and keyed operators
 * @param run what a job file's launcher says of the run, or null for any other pipeline
 * @param takenAt when the checkpoint began, in epoch milliseconds
 * @param keyGroups what the keys of the shards were chosen for, as {@link ShardPlacement} has it
 */
record StateManifest(
    Map<String, Map<String, String>> steps,
    Set<String> operators,
    @Nullable JsonNode run,
    long takenAt,
    int keyGroups)
    implements Serializable {

  /** The name under which checkpoints hold it. */
  static final String ID = "mullion-state-manifest";

  static final StateManifest EMPTY = new StateManifest(Map.of(), Set.of(), null, 0);

  private static final Pattern SOURCE_OPERATOR = Pattern.compile("([^.]+)\\.read\\b.*");
  private static final Pattern SINK_OPERATOR =
      Pattern.compile("([^/ ]+\\.to\\.[a-z]+(?:\\.\\d+)?)[/ .].*");

  StateManifest {
    // Jackson reads JSON's null as a node.
    run = run == null || run.isNull() ? null : run;
  }

  /** That of a job whose shards have their numbers as keys. */
  StateManifest(
      Map<String, Map<String, String>> steps,
      Set<String> operators,
      @Nullable JsonNode run,
      long takenAt) {
    this(steps, operators, run, takenAt, ShardPlacement.BY_NUMBER);
  }

  static StateManifest of(
      Map<String, Map<String, String>> steps,
      @Nullable JsonNode run,
      StreamGraph graph,
      int keyGroups) {
    Set<String> operators = new TreeSet<>();
    for (StreamNode node : graph.getStreamNodes()) {
      boolean stateful =
          node.getStateKeySerializer() != null || graph.getSourceIDs().contains(node.getId());
      if (stateful && node.getTransformationUID() != null) {
        operators.add(node.getTransformationUID());
      }
    }
    Map<String, Map<String, String>> copy = new TreeMap<>();
    steps.forEach((name, settings) -> copy.put(name, new TreeMap<>(settings)));
    return new StateManifest(copy, operators, run, 0, keyGroups);
  }

  StateManifest at(long time) {
    return new StateManifest(steps, operators, run, time, keyGroups);
  }

  /** The names of the job's sources. */
  Set<String> sources() {
    Set<String> names = new TreeSet<>();
    for (String operator : operators) {
      Matcher source = SOURCE_OPERATOR.matcher(operator);
      if (source.matches()) {
        names.add(source.group(1));
      }
    }
    return names;
  }

  /**
   * What a job of these parts will hold of {@code saved}'s operators. It can be known without
   * building the pipeline, for which sinks would make their tables and folders.
   */
  static StateManifest foreseen(
      Map<String, Map<String, String>> steps, Set<String> sourcesAndSinks, StateManifest saved) {
    Set<String> operators = new TreeSet<>(saved.operators);
    operators.removeIf(
        operator -> ownerOf(operator).filter(name -> !sourcesAndSinks.contains(name)).isPresent());
    return new StateManifest(steps, operators, null, 0);
  }

  /** The source or sink that an operator belongs to, if it is not a step's. */
  private static Optional<String> ownerOf(String operator) {
    return Stream.of(SOURCE_OPERATOR, SINK_OPERATOR)
        .map(pattern -> pattern.matcher(operator))
        .filter(Matcher::matches)
        .map(found -> found.group(1))
        .findFirst();
  }

  /**
   * Why a job cannot resume.
   *
   * @param names the steps, sources and sinks that are the cause
   */
  record Misfit(Set<String> names, String message) {}

  /**
   * Why this job cannot take up the state of {@code saved}, if it cannot.
   *
   * @param free the settings that may differ
   */
  Optional<Misfit> misfitWith(StateManifest saved, Set<String> free, boolean mayDropState) {
    Set<String> names = new TreeSet<>();
    List<String> changes = new ArrayList<>();
    saved.steps.forEach(
        (step, before) -> {
          if (changes.addAll(changesOf(step, before, steps.getOrDefault(step, before), free))) {
            names.add(step);
          }
        });
    List<String> reasons = new ArrayList<>();
    if (!changes.isEmpty()) {
      reasons.add(
          String.join("; ", changes)
              + ". Undo the change, or give it a new name and add --allowNonRestoredState to"
              + " start it empty");
    }
    Set<String> lost = mayDropState ? Set.of() : lossesSince(saved);
    if (!lost.isEmpty()) {
      names.addAll(lost);
      reasons.add(
          "it holds state for \""
              + String.join("\", \"", lost)
              + "\", which this job lacks. Restore the name, or add --allowNonRestoredState to"
              + " drop that state");
    }
    return reasons.isEmpty()
        ? Optional.empty()
        : Optional.of(new Misfit(names, String.join(". Also, ", reasons)));
  }

  private static List<String> changesOf(
      String step, Map<String, String> before, Map<String, String> now, Set<String> free) {
    Set<String> settings = new TreeSet<>(before.keySet());
    settings.addAll(now.keySet());
    settings.removeAll(free);
    return settings.stream()
        .filter(setting -> !Objects.equals(before.get(setting), now.get(setting)))
        .map(
            setting ->
                "\"%s\" has changed: %s was %s and is now %s"
                    .formatted(step, setting, shown(before.get(setting)), shown(now.get(setting))))
        .toList();
  }

  /** The steps, sources and sinks of {@code saved} that are gone or, if none is, its operators. */
  private Set<String> lossesSince(StateManifest saved) {
    Set<String> lostOperators = new TreeSet<>(saved.operators);
    lostOperators.removeAll(operators);
    Set<String> lost = new TreeSet<>(saved.steps.keySet());
    lost.removeAll(steps.keySet());
    lostOperators.forEach(operator -> ownerOf(operator).ifPresent(lost::add));
    return lost.isEmpty() ? lostOperators : lost;
  }

  private static String shown(@Nullable String value) {
    return value == null ? "not set" : value;
  }

  /** A manifest as a checkpoint holds it. */
  static final class Json implements SimpleVersionedSerializer<StateManifest> {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    @Override
    public int getVersion() {
      return 2;
    }

    @Override
    public byte[] serialize(StateManifest manifest) throws IOException {
      return MAPPER.writeValueAsBytes(manifest);
    }

    @Override
    public StateManifest deserialize(int version, byte[] bytes) throws IOException {
      if (version > getVersion()) {
        throw new IOException("a later release of Mullion made it");
      }
      return MAPPER.readValue(bytes, StateManifest.class);
    }
  }
}
