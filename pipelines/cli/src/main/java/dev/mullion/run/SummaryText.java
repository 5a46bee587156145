package dev.mullion.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes a {@link Summary} for people. */
final class SummaryText {
  private SummaryText() {}

  /** One line, for while the job runs. */
  static String progress(Summary summary, Duration elapsed) {
    return "%ds: read %s, late %s, rejected %s, written %s"
        .formatted(
            elapsed.toSeconds(),
            number(summary.read()),
            number(summary.late()),
            number(summary.rejected()),
            number(summary.written()));
  }

  /** A line for each source, step and sink. Counts of zero are left out. */
  static String closing(Summary summary, String outcome, Duration elapsed) {
    List<Map.Entry<String, String>> lines = new ArrayList<>();
    for (Summary.SourceCounts source : summary.sources()) {
      String counts = number(source.read()) + " read";
      if (source.events() < source.read()) {
        counts +=
            " = "
                + number(source.events())
                + " used"
                + part(" + ", source.filtered(), "filtered")
                + part(" + ", source.rejected(), "rejected");
      }
      lines.add(Map.entry(source.name(), counts));
    }
    for (Summary.StepCounts step : summary.steps()) {
      long accounted = step.used() + step.filtered() + step.late() + step.rejected();
      lines.add(
          Map.entry(
              step.name(),
              number(step.read())
                  + " in"
                  // Each task of a running job reports at its own moment.
                  + part(" + ", accounted - step.read(), "since that count")
                  + " = %s used".formatted(number(step.used()))
                  + part(" + ", step.filtered(), "filtered")
                  + part(" + ", step.late(), "late")
                  + part(" + ", step.rejected(), "rejected")
                  + part(" + ", step.read() - accounted, "on their way")
                  + "; "
                  + number(step.results())
                  + " out"
                  + part(", in ", step.panes(), "panes")
                  + part(", ", step.rejectedResults(), "of them rejected")
                  + part(", ", step.filteredResults(), "of them filtered by having")
                  + part("; ", step.unmatched(), "unmatched")));
    }
    for (Summary.SinkCounts sink : summary.sinks()) {
      lines.add(
          Map.entry(
              sink.from(),
              "%s written to %s".formatted(number(sink.written()), sink.to())
                  + part(", ", sink.rejected(), "rejected")
                  + part(", ", sink.skipped(), "before emit_from")));
    }

    int width = lines.stream().mapToInt(line -> line.getKey().length()).max().orElse(1);
    StringBuilder text =
        new StringBuilder(
            String.format(Locale.ROOT, "%s %.1f s", outcome, elapsed.toMillis() / 1000.0));
    for (Map.Entry<String, String> line : lines) {
      text.append(("\n  %-" + width + "s  %s").formatted(line.getKey(), line.getValue()));
    }
    return text.toString();
  }

  private static String part(String joint, long count, String label) {
    return count > 0 ? joint + number(count) + " " + label : "";
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
