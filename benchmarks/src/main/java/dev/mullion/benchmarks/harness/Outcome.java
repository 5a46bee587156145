package dev.mullion.benchmarks.harness;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All that was measured for one workload.
 *
 * @param runs each contender's measurements, one for each repeat; absent if a run of it failed
 * @param agreed for each contender that was compared with another, on how many results at most
 * @param failures the runs that failed, and the results that differed
 */
public record Outcome(
    Workload workload,
    Map<String, List<Measurement>> runs,
    Map<String, Long> agreed,
    List<String> failures) {

  /** The contender's figure in each repeat. */
  public List<Double> figures(String contender) {
    return runs.getOrDefault(contender, List.of()).stream().map(Measurement::figure).toList();
  }

  /** What the target bounds, in each repeat. A ratio divides runs that were made back to back. */
  public List<Double> values(Goal target) {
    List<Double> subject = quantities(target, target.subject());
    if (target.baseline() == null) {
      return subject;
    }
    List<Double> baseline = quantities(target, target.baseline());
    return IntStream.range(0, Math.min(subject.size(), baseline.size()))
        .mapToObj(repeat -> subject.get(repeat) / baseline.get(repeat))
        .toList();
  }

  /** Empty for memory on a system that does not tell it. */
  private List<Double> quantities(Goal target, String contender) {
    return target.quantity() == Goal.Quantity.FIGURE
        ? figures(contender)
        : runs.getOrDefault(contender, List.of()).stream()
            .map(run -> (double) run.memory().resident())
            .filter(bytes -> bytes != Memory.UNKNOWN)
            .toList();
  }

  public boolean missesATarget() {
    return workload.targets().stream()
        .anyMatch(target -> !values(target).isEmpty() && !target.isMetBy(median(values(target))));
  }

  public static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
