package dev.mullion.flow;

import java.util.Locale;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * The Beam counters that account for a job's events. A counter's namespace is its source's, step's
 * or sink's name, and the library counts {@code used}, {@code late} and {@code results} likewise.
 */
public enum Count {
  /** Records that a source read, or rows that reached a step. */
  READ,
  USED,
  FILTERED,
  LATE,
  REJECTED,
  RESULTS,
  PANES,
  /** Results of a stateful step that could not be computed, and were rejected in turn. */
  REJECTED_RESULTS,
  /** Results of a stateful step that its {@code having} left out. */
  FILTERED_RESULTS,
  /** Used rows for which a lookup or a join found no match. */
  UNMATCHED,
  /** Rows that were handed to a sink, with those that it then rejected. */
  WRITTEN;

  public String metricName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Adds to the counter. That is slow, so call it for a batch, not for an event. */
  public void add(String owner, long amount) {
    if (amount != 0) {
      Metrics.counter(owner, metricName()).inc(amount);
    }
  }
}
