package dev.mullion.metrics;

import static dev.mullion.transforms.store.MeteredCells.CHECKPOINT_BYTES;

import dev.mullion.transforms.store.MeteredCells;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.MetricsFilter;

/** Every {@link Series} of a job, from zero, at the values that its runner last gave. */
public final class JobMetrics implements MultiCollector {

  /** By namespace and name. */
  private record Readings(Map<String, Map<String, Long>> values, long stateBytes) {}

  private final Map<String, Owner> owners;
  private final boolean hasWatermarks;
  private final LongSupplier clock;
  private final long began;
  private volatile Readings readings = new Readings(Map.of(), 0);

  /** A batch has no watermarks, and so none of the gauges about them. */
  public JobMetrics(Map<String, Owner> owners, boolean hasWatermarks, LongSupplier clock) {
    this.owners = owners;
    this.hasWatermarks = hasWatermarks;
    this.clock = clock;
    this.began = clock.getAsLong();
  }

  public void update(MetricResults metrics) {
    // A running Flink job blurs the punctuation in names, unless it is asked for each.
    MetricsFilter.Builder counters = MetricsFilter.builder();
    MetricsFilter.Builder gauges =
        MetricsFilter.builder()
            .addNameFilter(MetricNameFilter.inNamespace(CHECKPOINT_BYTES.getNamespace()));
    owners.forEach(
        (name, owner) -> {
          counters.addNameFilter(MetricNameFilter.named(name, MeteredCells.BYTES));
          for (Series series : owner.series()) {
            if (series.count() != null) {
              counters.addNameFilter(MetricNameFilter.named(name, series.count().metricName()));
            }
          }
          if (owner == Owner.SOURCE) {
            gauges.addNameFilter(MetricNameFilter.inNamespace(name));
          }
        });
    Map<String, Map<String, Long>> values = new HashMap<>();
    for (var counter : metrics.queryMetrics(counters.build()).getCounters()) {
      of(counter.getName(), values)
          .merge(counter.getName().getName(), counter.getAttempted(), Long::sum);
    }
    for (var gauge : metrics.queryMetrics(gauges.build()).getGauges()) {
      of(gauge.getName(), values)
          .putIfAbsent(gauge.getName().getName(), gauge.getAttempted().getValue());
    }
    long metered =
        values.values().stream().mapToLong(own -> own.getOrDefault(MeteredCells.BYTES, 0L)).sum();
    long state = of(CHECKPOINT_BYTES, values).getOrDefault(CHECKPOINT_BYTES.getName(), metered);
    readings = new Readings(values, Math.max(0, state));
  }

  private static Map<String, Long> of(MetricName name, Map<String, Map<String, Long>> values) {
    return values.computeIfAbsent(name.getNamespace(), none -> new HashMap<>());
  }

  @Override
  public MetricSnapshots collect() {
    Readings latest = readings;
    long now = clock.getAsLong();
    List<MetricSnapshot> all = new ArrayList<>();
    for (Series series : Series.values()) {
      Map<Labels, Double> points = new LinkedHashMap<>();
      owners.forEach(
          (name, owner) -> {
            if (owner == series.owner()) {
              points.put(
                  Labels.of(owner.label(), name),
                  series.valueOf(latest.values().getOrDefault(name, Map.of()), began, now));
            }
          });
      if (series.isCounter()) {
        all.add(counter(series, points));
      } else if (hasWatermarks) {
        all.add(gauge(series.fullName(), series.help(), points));
      }
    }
    all.add(
        gauge(
            Series.PREFIX + "_state_bytes",
            "The full size of the last checkpoint or, without checkpoints, of the steps' state.",
            Map.of(Labels.EMPTY, (double) latest.stateBytes())));
    return new MetricSnapshots(all);
  }

  private static CounterSnapshot counter(Series series, Map<Labels, Double> points) {
    // The library writes the ending itself.
    String name = series.fullName().replaceFirst("_total$", "");
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(series.help());
    points.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
    return counter.build();
  }

  private static GaugeSnapshot gauge(String name, String help, Map<Labels, Double> points) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    points.forEach(
        (labels, value) ->
            gauge.dataPoint(GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    return gauge.build();
  }
}
