package dev.mullion.metrics;

import dev.mullion.flow.Count;
import dev.mullion.source.read.WatermarkGauges;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one list of series. Each is named {@code mullion_} and its constant, in lower case. */
public enum Series {
  SOURCE_EVENTS_TOTAL(Count.USED, "Records that became events."),
  SOURCE_FILTERED_TOTAL(Count.FILTERED, "Records on the wrong side of a history's handover."),
  SOURCE_REJECTED_TOTAL(Count.REJECTED, "Records that could not be read."),
  SOURCE_WATERMARK_LAG_SECONDS(null, "How far the watermark is behind the wall clock."),
  SOURCE_CUT_OFF(null, "1 while a reader waits for its brokers or its schema registry."),
  STEP_READ_TOTAL(Count.READ, "Rows that reached the step."),
  STEP_USED_TOTAL(Count.USED, "Rows that the step used."),
  STEP_FILTERED_TOTAL(Count.FILTERED, "Rows that where left out."),
  STEP_LATE_TOTAL(Count.LATE, "Rows that came too late."),
  STEP_REJECTED_TOTAL(Count.REJECTED, "Rows that the step could not use."),
  STEP_UNMATCHED_TOTAL(Count.UNMATCHED, "Used rows for which a lookup or a join found no match."),
  STEP_RESULTS_TOTAL(Count.RESULTS, "Rows that the step made; of a window, the final ones."),
  STEP_PANES_TOTAL(Count.PANES, "Early and corrected rows of a window."),
  STEP_FILTERED_RESULTS_TOTAL(Count.FILTERED_RESULTS, "Results that having left out."),
  STEP_REJECTED_RESULTS_TOTAL(Count.REJECTED_RESULTS, "Results that could not be computed."),
  SINK_ROWS_TOTAL(Count.WRITTEN, "Rows that were handed to the sink, with those that it rejected."),
  SINK_REJECTED_TOTAL(Count.REJECTED, "Rows that the sink could never take."),
  SINK_SKIPPED_TOTAL(Count.FILTERED, "Rows that emit_from left out.");

  /** The first word of every name. */
  public static final String PREFIX = "mullion";

  private final @Nullable Count count;
  private final String help;

  Series(@Nullable Count count, String help) {
    this.count = count;
    this.help = help;
  }

  public Owner owner() {
    return Owner.valueOf(name().substring(0, name().indexOf('_')));
  }

  /** What follows the prefix and the owner's label in the name. */
  public String ending() {
    return name().substring(name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
  }

  String fullName() {
    return String.join("_", PREFIX, owner().label(), ending());
  }

  String help() {
    return help;
  }

  /** The Beam counter that this is; null for a gauge. */
  @Nullable Count count() {
    return count;
  }

  public boolean isCounter() {
    return count != null;
  }

  /**
   * The value at {@code now}, of a run that began at {@code began}.
   *
   * @param metrics the owner's Beam metrics by name, of which one that was never set is absent
   */
  public double valueOf(Map<String, Long> metrics, long began, long now) {
    if (count != null) {
      return metrics.getOrDefault(count.metricName(), 0L).doubleValue();
    }
    if (this == SOURCE_CUT_OFF) {
      return WatermarkGauges.isCutOff(metrics) ? 1 : 0;
    }
    // From the watermark itself, so that the lag goes on growing while a reader is stuck.
    return Math.max(0, now - WatermarkGauges.lowest(metrics).orElse(began)) / 1000.0;
  }
}
