package dev.mullion.run;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the sources whose events wait in one step's state for each other's watermarks. */
final class MeetingSources {
  private MeetingSources() {}

  /** For each source, those that it meets, itself included. */
  static Map<String, List<String>> of(JobPlan plan) {
    Map<String, Set<String>> upstream = new HashMap<>();
    Map<String, Set<String>> meeting = new HashMap<>();
    for (var source : plan.sources()) {
      upstream.put(source.name(), Set.of(source.name()));
      meeting.put(source.name(), new TreeSet<>(Set.of(source.name())));
    }
    for (Step step : plan.steps()) {
      Set<String> sources = new TreeSet<>();
      // From a step on the wall clock on, the sources' own times no longer count.
      if (!step.inProcessingTime()) {
        step.inputs().forEach(input -> sources.addAll(upstream.getOrDefault(input, Set.of())));
      }
      upstream.put(step.name(), sources);
      if (step.isStateful()) {
        meeting.forEach(
            (source, peers) -> peers.addAll(sources.contains(source) ? sources : Set.of()));
      }
    }
    Map<String, List<String>> lists = new HashMap<>();
    meeting.forEach((source, peers) -> lists.put(source, List.copyOf(peers)));
    return lists;
  }
}
