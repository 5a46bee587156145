package dev.mullion.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the report shows. The page's script reads it as JSON.
 *
 * @param status how the run stands, in a word
 * @param running whether the page should reload itself
 * @param notes sentences to show at the top
 * @param zone a time zone's name, as browsers know them
 * @param account a table each for the sources, the steps and the sinks
 */
record ReportPage(
    String job,
    String status,
    boolean running,
    String written,
    List<String> notes,
    String zone,
    List<Account> account,
    List<Results> results,
    List<Spread> spreads,
    Rows late,
    Rows rejected) {

  /** Counts under {@code columns}, of which the first heads the names. */
  record Account(List<String> columns, List<Line> lines) {}

  record Line(String name, List<Long> counts) {}

  record Results(String step, Charts charts, Rows last) {}

  /** One chart a field, all with the same keys and the same times, in epoch milliseconds. */
  record Charts(String caption, List<String> keys, List<Long> times, List<Chart> fields) {}

  /** One line a key, with a value or a null for each time. */
  record Chart(String field, List<List<@Nullable Double>> lines) {}

  /** How far out of order a source's events were. */
  record Spread(String source, String lag, List<Bar> bars) {}

  record Bar(String label, long events, boolean pastLag) {}

  /** Some rows of a stream that had {@code total}. */
  record Rows(long total, List<String> columns, List<List<String>> rows) {}
}
