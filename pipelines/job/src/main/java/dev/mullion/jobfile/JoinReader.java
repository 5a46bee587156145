package dev.mullion.jobfile;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.JoinOperation.JoinType;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.transforms.AsOfJoin;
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
    JoinType type = join.find("type").map(it -> it.oneOf(JoinType.class)).orElse(JoinType.INNER);
    Duration lower = null;
    Duration upper = Duration.ZERO;
    if (type != JoinType.ASOF || join.has("between")) {
      List<Duration> bounds = readBounds(join.require("between", "[0s, 1h]"), type);
      lower = bounds.get(0);
      upper = bounds.get(1);
    }
    var operation = new JoinOperation(with.text(), otherKey, lower, upper, type);
    Timing timing =
        step.timingOfBoth(step.input().timing(), step.from().get(0), other.shape().timing(), with);
    return new OperationDraft(
        operation,
        StreamShape.of(step.key().names(), timing),
        step.joinedTo(operation.prefix(), other.fields()));
  }

  private static List<Duration> readBounds(Setting between, JoinType type) {
    if (between.list().size() != 2) {
      throw between.invalid(
          "must be two durations, as in [-1m, 5m]: how far the other row's time may be from this one's");
    }
    List<Duration> bounds = between.list().stream().map(Setting::signedDuration).toList();
    var lower = joda(bounds.get(0));
    var upper = joda(bounds.get(1));
    StepSettings.checked(
        between,
        () ->
            type == JoinType.ASOF
                ? AsOfJoin.between(lower, upper)
                : IntervalJoin.between(lower, upper));
    return bounds;
  }
}
