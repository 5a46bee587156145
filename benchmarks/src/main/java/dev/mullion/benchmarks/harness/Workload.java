package dev.mullion.benchmarks.harness;

import java.util.List;

/**
 * Contenders that are measured in turn, and what their figures should come to.
 *
 * @param unit what each contender's {@linkplain Measurement#figure figure} counts
 */
public record Workload(
    String name, String description, String unit, List<Contender> contenders, List<Goal> targets) {

  public Contender contender(String wanted) {
    return contenders.stream()
        .filter(contender -> contender.name().equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s has no contender \"%s\"; it has %s"
                        .formatted(
                            name, wanted, contenders.stream().map(Contender::name).toList())));
  }
}
