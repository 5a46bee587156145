package dev.mullion.benchmarks;

import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Outcome;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.nexmark.NexmarkContender;
import dev.mullion.benchmarks.nexmark.NexmarkQuery;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/** A workload for each of Nexmark's queries. */
final class NexmarkWorkloads {
  static final String NAME = "nexmark";
  static final double LEAST_MEAN = 2;

  private static final Goal NO_SLOWER = Goal.atLeast(1, "mullion", "sql-batch");

  private NexmarkWorkloads() {}

  static List<Workload> all() {
    return Arrays.stream(NexmarkQuery.values())
        .map(
            query ->
                new Workload(
                    NAME + "-" + query.label(),
                    "Nexmark's " + query.label() + " on 5M events, whole process",
                    "events/s",
                    List.of(
                        new NexmarkContender("mullion", query, true),
                        new NexmarkContender("sql-batch", query, false)),
                    List.of(NO_SLOWER)))
        .toList();
  }

  /** The geometric mean of the ratios, if every query has one. */
  static OptionalDouble meanRatio(List<Outcome> outcomes) {
    double[] logarithms =
        outcomes.stream()
            .filter(outcome -> outcome.workload().name().startsWith(NAME))
            .filter(outcome -> outcome.failures().isEmpty() && !outcome.values(NO_SLOWER).isEmpty())
            .mapToDouble(outcome -> Math.log(Outcome.median(outcome.values(NO_SLOWER))))
            .toArray();
    return logarithms.length == NexmarkQuery.values().length
        ? OptionalDouble.of(Math.exp(Arrays.stream(logarithms).sum() / logarithms.length))
        : OptionalDouble.empty();
  }
}
