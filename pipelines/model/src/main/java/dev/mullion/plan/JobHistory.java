package dev.mullion.plan;

import dev.mullion.aggregate.Generation;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What each run of a job hands on to the next, beside its state. Checkpoints hold it as JSON, by
 * these names.
 *
 * @param sources every source that the job has had. An event that waits in state names its source
 *     by its place in this list, so the list only grows
 * @param stepsSeeFrom for each stateful step, the time before which it missed events by not being
 *     there yet
 * @param stepsKeyedAsWritten the steps whose state goes back to format 1, in which {@code 7} and
 *     {@code 7.0} are two keys. A key's text chooses its shard, so they keep that rule
 * @param aggregates for each step that has a {@code compute}, those it has had, oldest first
 * @param freeSettings for each step, the settings that may change on resuming, so that a change can
 *     be reported
 * @param sinkFields for each sink, every field that its rows have been known to have
 */
public record JobHistory(
    List<SourceEntry> sources,
    Map<String, Long> stepsSeeFrom,
    Set<String> stepsKeyedAsWritten,
    Map<String, List<Generation>> aggregates,
    Map<String, Map<String, String>> freeSettings,
    Map<String, Set<String>> sinkFields)
    implements Serializable {
  /** What a checkpoint leaves out is empty. */
  public JobHistory {
    stepsKeyedAsWritten = Objects.requireNonNullElse(stepsKeyedAsWritten, Set.of());
    aggregates = Objects.requireNonNullElse(aggregates, Map.of());
    freeSettings = Objects.requireNonNullElse(freeSettings, Map.of());
    sinkFields = Objects.requireNonNullElse(sinkFields, Map.of());
  }

  /** That of a job with no state of format 1, before its steps are recorded. */
  public JobHistory(List<SourceEntry> sources, Map<String, Long> stepsSeeFrom) {
    this(sources, stepsSeeFrom, Set.of(), Map.of(), Map.of(), Map.of());
  }

  /** Whether each step was planned with all the aggregates that it has had in {@code saved}. */
  public boolean continuesAggregatesOf(JobHistory saved) {
    return aggregates.entrySet().stream()
        .allMatch(
            step -> {
              List<?> planned = callsOf(step.getValue());
              List<?> stored = callsOf(saved.aggregates.getOrDefault(step.getKey(), List.of()));
              return Collections.indexOfSubList(planned, stored) == 0;
            });
  }

  private static List<?> callsOf(List<Generation> generations) {
    return generations.stream().map(Generation::calls).toList();
  }

  /**
   * One source.
   *
   * @param input its topics, or else its kind
   * @param missingBefore the time before which {@code start} or retention kept events from the job
   */
  public record SourceEntry(String name, String input, long missingBefore) implements Serializable {
    /** No topic's name has it. */
    public static final String BETWEEN_TOPICS = ",";

    /** A source stays the same one when a topic is added to it. */
    boolean isSameSource(SourceEntry other) {
      return name.equals(other.name) && !Collections.disjoint(parts(), other.parts());
    }

    private List<String> parts() {
      return List.of(input.split(BETWEEN_TOPICS, -1));
    }
  }
}
