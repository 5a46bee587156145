package dev.mullion.flink;

import static dev.mullion.transforms.store.MeteredCells.CHECKPOINT_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.beam.sdk.metrics.GaugeResult;
import org.apache.beam.sdk.metrics.MetricKey;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricQueryResults;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.joda.time.Instant;

/**
 * Beam's counters and gauges as Flink's REST API shows them, since Beam's own results stay empty
 * until a job ends.
 *
 * <p>That API loses two things. It does not tell a counter from a gauge, so each metric is offered
 * as both: summed over the workers, and as their highest value. And it turns the dots, commas,
 * colons and spaces in {@code namespace.name} into underscores, so a name is exact only if the
 * query's filter spells it; otherwise it is split at the last underscore.
 */
final class RunningMetrics extends MetricResults {
  private static final Pattern BLURRED = Pattern.compile("[ .:,]");

  private final List<FlinkRest.Metric> metrics;

  RunningMetrics(List<FlinkRest.Metric> metrics) {
    this.metrics = metrics;
  }

  /** The size of the last checkpoint, as if it were one of Beam's gauges. */
  static FlinkRest.Metric checkpoint(long bytes) {
    String id = "job." + shownAs(CHECKPOINT_BYTES.getNamespace(), CHECKPOINT_BYTES.getName());
    return new FlinkRest.Metric(id, bytes, bytes);
  }

  /** Whether an id has the form {@code operator.namespace_name}, which Flink's own have not. */
  static boolean isBeams(String id) {
    return id.matches("[^.]+\\.[^.]+_[^.]+");
  }

  @Override
  public MetricQueryResults queryMetrics(MetricsFilter filter) {
    List<MetricResult<Long>> counters = new ArrayList<>();
    List<MetricResult<GaugeResult>> gauges = new ArrayList<>();
    for (FlinkRest.Metric metric : metrics) {
      int dot = metric.id().indexOf('.');
      nameOf(metric.id().substring(dot + 1), filter)
          .map(name -> MetricKey.create(metric.id().substring(0, dot), name))
          .ifPresent(
              key -> {
                counters.add(MetricResult.attempted(key, metric.sum()));
                gauges.add(
                    MetricResult.attempted(key, GaugeResult.create(metric.max(), Instant.now())));
              });
    }
    return MetricQueryResults.create(counters, List.of(), gauges, List.of(), List.of(), List.of());
  }

  private static String shownAs(String namespace, String name) {
    return BLURRED.matcher(namespace + "." + name).replaceAll("_");
  }

  private static Optional<MetricName> nameOf(String shown, MetricsFilter filter) {
    int last = shown.lastIndexOf('_');
    String namespace = shown.substring(0, last);
    String name = shown.substring(last + 1);
    if (filter.names().isEmpty()) {
      return Optional.of(MetricName.named(namespace, name));
    }
    for (MetricNameFilter wanted : filter.names()) {
      String wantedName = wanted.getName() == null ? name : wanted.getName();
      if (shown.equals(shownAs(wanted.getNamespace(), wantedName))) {
        return Optional.of(MetricName.named(wanted.getNamespace(), wantedName));
      }
    }
    return Optional.empty();
  }
}
