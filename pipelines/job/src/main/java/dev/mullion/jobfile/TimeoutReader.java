package dev.mullion.jobfile;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.SilenceOperation;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.UnansweredOperation;
import java.time.Duration;
import java.util.Map;

/** Reads {@code timeout}, which reports either silences or unanswered starts. */
final class TimeoutReader {
  private TimeoutReader() {}

  static OperationDraft read(StepSettings step) {
    Settings timeout = step.own().only("after", "start", "end");
    step.requireTimes();
    return timeout.has("start") || timeout.has("end")
        ? unanswered(step, timeout)
        : silences(step, timeout);
  }

  private static OperationDraft silences(StepSettings step, Settings timeout) {
    StepKey key = step.keyBeside(SilenceOperation.TIMES);
    Map<String, Type> types = NamedValue.typesOf(key.parts());
    SilenceOperation.TIMES.forEach(time -> types.put(time, Type.TIME));
    return new OperationDraft(
        new SilenceOperation(timeout.require("after", "30m").positiveDuration()),
        StreamShape.of(key.names(), step.input().timing()),
        Fields.exactly(step.name(), types));
  }

  private static OperationDraft unanswered(StepSettings step, Settings timeout) {
    StepKey key = step.key();
    Duration after = timeout.require("after", "15m").positiveDuration();
    Setting starts = timeout.require("start", "status = 'placed'");
    Expression start = StepSettings.everTrue(starts, step.condition(starts));
    Setting ends = timeout.require("end", "status = 'paid'");
    Expression end = step.condition(ends);
    boolean always = end.isConstant() && Boolean.TRUE.equals(end.constantValue());
    if (!ends.hasReference() && (always || end.text().equals(start.text()))) {
      throw ends.invalid(
          "holds for every start, which then ends its own wait, so the step could never emit; to report a key that falls silent, remove start and end");
    }
    return new OperationDraft(
        new UnansweredOperation(after, start, end),
        StreamShape.of(key.names(), step.input().timing()),
        step.fields().plus(Map.of(UnansweredOperation.TIMED_OUT_AT, Type.TIME)));
  }
}
