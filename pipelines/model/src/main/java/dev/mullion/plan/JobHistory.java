package dev.mullion.plan;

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
 */
public record JobHistory(
    List<SourceEntry> sources, Map<String, Long> stepsSeeFrom, Set<String> stepsKeyedAsWritten)
    implements Serializable {
  /** A checkpoint that names no step as keyed as written has none. */
  public JobHistory {
    stepsKeyedAsWritten = Objects.requireNonNullElse(stepsKeyedAsWritten, Set.of());
  }

  /** That of a job with no state of format 1. */
  public JobHistory(List<SourceEntry> sources, Map<String, Long> stepsSeeFrom) {
    this(sources, stepsSeeFrom, Set.of());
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
