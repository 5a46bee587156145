package dev.mullion.jobfile;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.transforms.IntervalJoin;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.List;

/** Reads {@code join}. */
final class JoinReader {
  private JoinReader() {}

  static OperationDraft read(StepSettings step) {
    Settings join = step.own().only("with", "key", "between", "type");
    Setting with = join.require("with", "payments");
    StreamDraft other = step.inputNamedBy(with);
    StepKey otherKey = step.otherKey(join, other.fields());

    Setting between = join.require("between", "[0s, 1h]");
    List<Setting> bounds = between.list();
    if (bounds.size() != 2) {
      throw between.invalid(
          "must be two durations, as in [-1m, 5m]: how far the other row's time may be from this one's");
    }
    Duration lower = bounds.get(0).signedDuration();
    Duration upper = bounds.get(1).signedDuration();
    StepSettings.checked(between, () -> IntervalJoin.between(joda(lower), joda(upper)));

    var operation =
        new JoinOperation(with.text(), otherKey, lower, upper, join.picks("type", "inner", "left"));
    Timing timing =
        step.timingOfBoth(step.input().timing(), step.from().get(0), other.shape().timing(), with);
    return new OperationDraft(
        operation,
        StreamShape.of(step.key().names(), timing),
        step.joinedTo(operation.prefix(), other.fields()));
  }
}
