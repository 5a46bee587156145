package dev.mullion.flink;

import dev.mullion.metrics.Owner;
import dev.mullion.metrics.Series;
import dev.mullion.source.read.WatermarkGauges;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;

/**
 * Shows one source's, step's or sink's {@link Series} to Flink's reporters, from a task's start.
 *
 * <p>Beam registers a metric only once it has a value, and with the owner's name inside its own.
 * These are views of those, worked out when a reporter asks, so they cost the events nothing.
 */
record ReportedSeries(String name, Owner owner) implements Serializable {
  /** Several of an owner's operators may share a task, and each calls this. */
  void addCountersTo(MetricGroup task) {
    MetricGroup group = groupIn(task);
    Map<String, Object> present = membersOf(group, "metrics");
    for (Series series : owner.series()) {
      if (series.isCounter() && !present.containsKey(series.ending())) {
        group.counter(series.ending(), view(() -> (long) series.valueOf(beamsIn(task), 0, 0)));
      }
    }
  }

  /** For the task that reads a source. */
  void addGaugesTo(MetricGroup task) {
    long began = System.currentTimeMillis();
    for (Series series : owner.series()) {
      if (!series.isCounter()) {
        groupIn(task).gauge(series.ending(), (Gauge<Double>) () -> gauge(series, task, began));
      }
    }
  }

  /** A task that has no split to read is behind with nothing. */
  private double gauge(Series series, MetricGroup task, long began) {
    Map<String, Long> metrics = beamsIn(task);
    return WatermarkGauges.hasReader(metrics)
        ? series.valueOf(metrics, began, System.currentTimeMillis())
        : 0;
  }

  private MetricGroup groupIn(MetricGroup task) {
    return task.addGroup(Series.PREFIX).addGroup(owner.label(), name);
  }

  /** The owner's Beam metrics in all the task's operators. */
  private Map<String, Long> beamsIn(MetricGroup task) {
    String prefix = name + ".";
    Map<String, Long> values = new HashMap<>();
    for (Object operator : membersOf(task, "operators").values()) {
      membersOf(operator, "metrics")
          .forEach(
              (id, metric) -> {
                if (id.startsWith(prefix) && numberOf(metric) instanceof Long value) {
                  values.merge(id.substring(prefix.length()), value, Long::sum);
                }
              });
    }
    return values;
  }

  private static Object numberOf(Object metric) {
    if (metric instanceof Counter counter) {
      return counter.getCount();
    }
    return metric instanceof Gauge<?> gauge ? gauge.getValue() : metric;
  }

  /** Flink's groups can be added to but not listed. Each guards its members with its own lock. */
  @SuppressWarnings("unchecked")
  private static Map<String, Object> membersOf(Object group, String field) {
    try {
      synchronized (group) {
        return new HashMap<>((Map<String, Object>) FieldUtils.readField(group, field, true));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Counter view(LongSupplier count) {
    return new SimpleCounter() {
      @Override
      public long getCount() {
        return count.getAsLong();
      }
    };
  }
}
