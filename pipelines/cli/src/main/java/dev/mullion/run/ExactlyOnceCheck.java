package dev.mullion.run;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.transforms.event.Timing;

/** Refuses {@code delivery: exactly_once} in a run that cannot keep that promise. */
final class ExactlyOnceCheck {
  private ExactlyOnceCheck() {}

  /** Call it once the runner has been tuned. */
  static void apply(JobPlan plan, BeamOptions beam) {
    for (PlannedSink planned : plan.sinks()) {
      if (planned.sink().isExactlyOnce() && !beam.support().makesCheckpoints(beam.options())) {
        throw new JobException(
            "delivery: exactly_once shows rows in %s as checkpoints complete, and %s"
                .formatted(planned.sink().describe(), fix(plan.kind())));
      }
    }
  }

  private static String fix(Timing.Kind kind) {
    return kind == Timing.Kind.BATCH
        ? "a batch makes none; remove the setting, or read the source as a stream"
        : "this run makes none that serve; use --runner=FlinkRunner with a positive"
            + " --checkpointingInterval and the default --checkpointingMode, or remove the setting";
  }
}
