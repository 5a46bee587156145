package dev.mullion.metrics;

import dev.mullion.plan.JobPlan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The kind of thing that a series is about. The thing's name is a label, never part of a name. */
public enum Owner {
  SOURCE,
  STEP,
  SINK;

  /** Each of the plan's sources, steps and sinks, by the namespace of its Beam metrics. */
  public static Map<String, Owner> allOf(JobPlan plan) {
    Map<String, Owner> owners = new LinkedHashMap<>();
    plan.sources().forEach(source -> owners.put(source.name(), SOURCE));
    plan.steps().forEach(step -> owners.put(step.name(), STEP));
    plan.sinks().forEach(sink -> owners.put(sink.name(), SINK));
    return owners;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public List<Series> series() {
    return Arrays.stream(Series.values()).filter(series -> series.owner() == this).toList();
  }
}
