package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry;
import java.time.Duration;

/** Explains {@code alert}. */
final class AlertExplainer {
  private AlertExplainer() {}

  static void say(Step step, AlertOperation alert, Explanation out) {
    Duration silence = alert.resolveAfter();
    out.say(
        Topic.DOES,
        "Watches %s, %s. Passes on the first row %s with alert: firing, and the next where it does not with alert: resolved.%s"
            .formatted(
                step.textOf(alert.when()),
                Sentences.forEach(step.key()),
                alert.hold().isZero()
                    ? "where that holds"
                    : "by which that has held for " + Span.format(alert.hold()),
                silence == null
                    ? ""
                    : " A silence of " + Span.format(silence) + " resolves it too."));
    out.say(Topic.FIRES, "Once for each change, " + Sentences.once(step.input(), "it") + ".");
    out.say(
        Topic.STATE,
        "Two times for each key while the condition holds"
            + (silence == null ? "." : ", and the last row of each that is firing."));
    if (silence == null && step.input().isLive()) {
      out.say(
          Topic.WARNING,
          "A key that falls silent while it is firing is never resolved; add resolve_after.");
    }
    StreamShape.Windows windows = step.input().windows();
    if (silence != null
        && windows != null
        && windows.geometry() instanceof WindowGeometry.AlignedWindows aligned
        && silence.toMillis() <= aligned.every().millis()) {
      out.say(
          Topic.WARNING,
          "The rows of %s come every %s, so each is followed by a silence that ends the alert; make resolve_after longer than that."
              .formatted(windows.step(), aligned.every()));
    }
    Sentences.sayLateIfBehind(out, step.input());
  }
}
