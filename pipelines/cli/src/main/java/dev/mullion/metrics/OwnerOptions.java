package dev.mullion.metrics;

import java.util.Map;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Tells a runner that has reporters of its own what series the job has. */
public interface OwnerOptions extends PipelineOptions {
  @Hidden
  @Description("The job's sources, steps and sinks, by name.")
  @Nullable Map<String, Owner> getMetricOwners();

  void setMetricOwners(Map<String, Owner> owners);
}
