package dev.mullion.run;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.plan.ResumeReport;
import dev.mullion.plan.RunStart;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes a job up from its checkpoint, or says what that would do. */
final class Resuming {
  private Resuming() {}

  /** Returns the plan to run, and prints how it differs from the job that it goes on from. */
  static JobPlan takeUp(JobPlan plan, RunnerSupport support) throws IOException {
    Resumption resumption = support.resume(sinksOf(plan));
    if (!(resumption instanceof Resumption.From from)) {
      return resumption instanceof Resumption.Unread
          ? RunStart.asWritten(plan)
          : RunStart.of(plan, null);
    }
    JobPlan started = RunStart.of(plan, from.saved());
    ResumeReport.of(started, from.saved(), Set.of()).stream()
        .filter(ResumeReport.Line::isChange)
        .forEach(line -> System.err.println(line.text()));
    return started;
  }

  /** Prints what {@link #takeUp} would do with each source and step, and throws its refusal. */
  static void preview(JobPlan plan, RunnerSupport support) {
    ResumePreview preview = support.previewResume(sinksOf(plan)).orElse(null);
    if (preview == null) {
      return;
    }
    String refusal = preview.refusal();
    JobPlan started = refusal == null ? RunStart.of(plan, preview.saved()) : plan;
    ResumeReport.of(started, preview.saved(), preview.refused())
        .forEach(line -> System.out.println(line.text()));
    if (refusal != null) {
      throw new JobException(refusal);
    }
  }

  private static Set<String> sinksOf(JobPlan plan) {
    return plan.sinks().stream().map(PlannedSink::name).collect(Collectors.toSet());
  }
}
