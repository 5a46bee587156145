package dev.mullion.run;

import dev.mullion.flow.Count;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.MetricsFilter;

/** The account of a run's events, at its end or so far. */
public record Summary(List<SourceCounts> sources, List<StepCounts> steps, List<SinkCounts> sinks) {
  /** The records that a source read: each became an event, or was filtered or rejected. */
  public record SourceCounts(String name, long events, long filtered, long rejected) {
    public long read() {
      return events + filtered + rejected;
    }
  }

  /**
   * The rows that reached a step. Once the run has ended, {@code read} is the sum of {@code used},
   * {@code filtered}, {@code late} and {@code rejected}, though each is counted on its own.
   *
   * @param results the rows that came out; of a window, the final ones
   * @param panes the rows that a window with early panes or corrections emitted on the way
   * @param rejectedResults results that could not be computed, and went to {@code rejected} instead
   * @param filteredResults results that {@code having} left out
   * @param unmatched the used rows for which a lookup or a join found no match
   */
  public record StepCounts(
      String name,
      long read,
      long used,
      long filtered,
      long late,
      long rejected,
      long results,
      long panes,
      long rejectedResults,
      long filteredResults,
      long unmatched) {}

  /**
   * The rows that reached a sink.
   *
   * @param rejected those that it could never take
   * @param skipped those left out by {@code emit_from}
   */
  public record SinkCounts(String from, String to, long written, long rejected, long skipped) {}

  /** Reads {@code plan}'s counters from a run's {@code metrics}. */
  public static Summary of(JobPlan plan, MetricResults metrics) {
    Counters counters = new Counters(new HashMap<>());
    for (MetricResult<Long> counter : metrics.queryMetrics(countersOf(plan)).getCounters()) {
      counters.totals.merge(counter.getName(), counter.getAttempted(), Long::sum);
    }
    return new Summary(
        plan.sources().stream().map(source -> counters.ofSource(source.name())).toList(),
        plan.steps().stream().map(step -> counters.ofStep(step.name())).toList(),
        plan.sinks().stream()
            .map(sink -> counters.ofSink(sink, plan.redactor().redact(sink.sink().describe())))
            .toList());
  }

  /** A running Flink job blurs dots and underscores in names, unless it is asked for each. */
  private static MetricsFilter countersOf(JobPlan plan) {
    List<String> owners = new ArrayList<>(plan.streamNames());
    plan.sinks().forEach(sink -> owners.add(sink.name()));
    MetricsFilter.Builder filter = MetricsFilter.builder();
    for (String owner : owners) {
      for (Count count : Count.values()) {
        filter.addNameFilter(MetricNameFilter.named(owner, count.metricName()));
      }
    }
    return filter.build();
  }

  public long read() {
    return sum(sources, SourceCounts::read);
  }

  public long late() {
    return sum(steps, StepCounts::late);
  }

  public long rejected() {
    return sum(sources, SourceCounts::rejected)
        + sum(steps, step -> step.rejected() + step.rejectedResults())
        // What a sink for rejected rows cannot take has been counted once already.
        + sum(sinks, sink -> sink.from().equals(JobPlan.REJECTED) ? 0 : sink.rejected());
  }

  public long written() {
    return sum(sinks, SinkCounts::written);
  }

  private static <T> long sum(List<T> parts, ToLongFunction<T> count) {
    return parts.stream().mapToLong(count).sum();
  }

  private record Counters(Map<MetricName, Long> totals) {
    long get(String owner, Count count) {
      return totals.getOrDefault(MetricName.named(owner, count.metricName()), 0L);
    }

    SourceCounts ofSource(String name) {
      return new SourceCounts(
          name, get(name, Count.USED), get(name, Count.FILTERED), get(name, Count.REJECTED));
    }

    SinkCounts ofSink(PlannedSink sink, String to) {
      long rejected = get(sink.name(), Count.REJECTED);
      // Each task of a running job reports at its own moment.
      long written = Math.max(0, get(sink.name(), Count.WRITTEN) - rejected);
      return new SinkCounts(sink.from(), to, written, rejected, get(sink.name(), Count.FILTERED));
    }

    StepCounts ofStep(String name) {
      return new StepCounts(
          name,
          get(name, Count.READ),
          get(name, Count.USED),
          get(name, Count.FILTERED),
          get(name, Count.LATE),
          get(name, Count.REJECTED),
          get(name, Count.RESULTS),
          get(name, Count.PANES),
          get(name, Count.REJECTED_RESULTS),
          get(name, Count.FILTERED_RESULTS),
          get(name, Count.UNMATCHED));
    }
  }
}
