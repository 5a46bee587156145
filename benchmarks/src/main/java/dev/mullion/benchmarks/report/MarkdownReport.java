package dev.mullion.benchmarks.report;

import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The tables of ratios and of each contender's own figures. */
public final class MarkdownReport {
  private MarkdownReport() {}

  public static String of(String command, List<Outcome> outcomes) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "`%s` on %d %s cores, %s, Java %s. Medians, with the lowest and highest in brackets."
            .formatted(
                command,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                System.getProperty("os.name"),
                System.getProperty("java.version")));

    startTable(lines, "Workload", "Ratio", "Measured", "Target", "Verdict");
    outcomes.forEach(outcome -> addTargets(lines, outcome));

    startTable(
        lines,
        "Workload",
        "Contender",
        "Measured",
        "Resident",
        "Heap",
        "State",
        "Results that agree",
        "Remark");
    outcomes.forEach(outcome -> addContenders(lines, outcome));

    for (Outcome outcome : outcomes) {
      for (String failure : outcome.failures()) {
        lines.add("\n**Failed:** " + outcome.workload().name() + "/" + failure);
      }
    }
    return String.join("\n", lines) + "\n";
  }

  private static void addTargets(List<String> lines, Outcome outcome) {
    for (Goal target : outcome.workload().targets()) {
      List<Double> values = outcome.values(target);
      if (!values.isEmpty()) {
        lines.add(
            row(
                outcome.workload().name(),
                target.describeRatio(),
                withSpread(values),
                target.describeBound(),
                verdict(outcome, target)));
      }
    }
  }

  private static String verdict(Outcome outcome, Goal target) {
    if (!outcome.failures().isEmpty()) {
      return "**see the failures below**";
    }
    if (target.kind() == Goal.Kind.NONE) {
      return "";
    }
    return target.isMetBy(Outcome.median(outcome.values(target))) ? "met" : "**missed**";
  }

  private static void addContenders(List<String> lines, Outcome outcome) {
    for (Contender contender : outcome.workload().contenders()) {
      List<Measurement> runs = outcome.runs().get(contender.name());
      if (runs == null) {
        continue;
      }
      Memory peak = runs.stream().map(Measurement::memory).reduce(Memory::max).orElseThrow();
      Long agreed = outcome.agreed().get(contender.name());
      lines.add(
          row(
              outcome.workload().name(),
              contender.name(),
              withSpread(outcome.figures(contender.name())) + " " + outcome.workload().unit(),
              megabytes(peak.resident()),
              megabytes(peak.heap()),
              megabytes(peak.state()),
              agreed == null ? "" : String.format(Locale.ROOT, "%,d", agreed),
              runs.get(runs.size() - 1).remark()));
    }
  }

  private static void startTable(List<String> lines, String... headings) {
    lines.add("");
    lines.add(row(headings));
    lines.add("|---".repeat(headings.length) + "|");
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  private static String withSpread(List<Double> values) {
    String median = rounded(Outcome.median(values));
    return values.size() == 1
        ? median
        : "%s (%s to %s)"
            .formatted(median, rounded(Collections.min(values)), rounded(Collections.max(values)));
  }

  private static String megabytes(long bytes) {
    return bytes == Memory.UNKNOWN ? "" : rounded(bytes / 1e6) + " MB";
  }

  private static String rounded(double value) {
    return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }
}
