package dev.mullion.jobfile;

import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code alert}. */
final class AlertReader {
  private AlertReader() {}

  static OperationDraft read(StepSettings step) {
    Settings alert = step.own().only("when", "for", "resolve_after");
    List<String> key = step.key().names();
    Setting when = alert.require("when", "errors > 10");
    var operation =
        new AlertOperation(
            StepSettings.everTrue(when, step.condition(when)),
            alert.find("for").map(Setting::duration).orElse(Duration.ZERO),
            alert.find("resolve_after").map(Setting::positiveDuration).orElse(null));
    if (!operation.hold().isZero()) {
      alert.find("resolve_after").ifPresent(silence -> refuseIfAlwaysSilent(step.input(), silence));
    }
    Map<String, Type> added = new LinkedHashMap<>();
    added.put(AlertOperation.STATUS, Type.TEXT);
    added.put(AlertOperation.SINCE, Type.TIME);
    // A row that a silence resolves has left its window's time.
    StreamShape shape =
        operation.resolveAfter() == null
            ? step.input().finalRowsBy(key)
            : StreamShape.of(key, step.input().timing());
    return new OperationDraft(operation, shape, step.fields().plus(added));
  }

  /** A silence also ends a run that has not yet fired, and one follows each window's rows. */
  private static void refuseIfAlwaysSilent(StreamShape input, Setting silence) {
    StreamShape.Windows windows = input.windows();
    if (windows != null
        && input.timing().clock() != Timing.Clock.WALL
        && windows.geometry() instanceof AlignedWindows aligned
        && silence.positiveDuration().toMillis() <= aligned.every().millis()) {
      throw silence.invalid(
          "starts each key afresh between the rows of %s, which come every %s, so the step could never emit; make it longer than that"
              .formatted(windows.step(), aligned.every()));
    }
  }
}
