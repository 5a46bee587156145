package dev.mullion.report;

import dev.mullion.run.Summary;
import java.util.List;
import java.util.function.Function;

/** Lays a run's summary out as tables. */
final class Accounts {
  private Accounts() {}

  static List<ReportPage.Account> of(Summary summary, CellText cells) {
    return List.of(
            table(
                List.of("source", "read", "used", "filtered", "rejected"),
                summary.sources(),
                it -> line(it.name(), it.read(), it.events(), it.filtered(), it.rejected())),
            table(
                List.of("step", "read", "used", "filtered", "late", "rejected", "results"),
                summary.steps(),
                it ->
                    line(
                        it.name(),
                        it.read(),
                        it.used(),
                        it.filtered(),
                        it.late(),
                        it.rejected(),
                        it.results())),
            table(
                List.of("step whose results could not be computed", "rejected"),
                summary.steps().stream().filter(it -> it.rejectedResults() > 0).toList(),
                it -> line(it.name(), it.rejectedResults())),
            table(
                List.of("step whose having left results out", "filtered"),
                summary.steps().stream().filter(it -> it.filteredResults() > 0).toList(),
                it -> line(it.name(), it.filteredResults())),
            table(
                List.of("sink", "written", "rejected", "skipped"),
                summary.sinks(),
                it ->
                    line(
                        cells.of(it.from() + " to " + it.to()),
                        it.written(),
                        it.rejected(),
                        it.skipped())))
        .stream()
        .filter(table -> !table.lines().isEmpty())
        .toList();
  }

  private static <T> ReportPage.Account table(
      List<String> columns, List<T> parts, Function<T, ReportPage.Line> line) {
    return new ReportPage.Account(columns, parts.stream().map(line).toList());
  }

  private static ReportPage.Line line(String name, Long... counts) {
    return new ReportPage.Line(name, List.of(counts));
  }
}
