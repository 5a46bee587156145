package dev.mullion.step;

import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.transforms.Running;
import java.time.Duration;

/**
 * When a per-event aggregate answers: its {@code emit} and {@code allowed_lateness}.
 *
 * @param lateness how far behind the watermark an immediate step takes an event
 */
record Emit(boolean immediate, Duration lateness) {
  private static final Duration DEFAULT_LATENESS =
      Duration.ofMillis(Running.DEFAULT_LATENESS.getMillis());

  static Emit of(StepSettings step) {
    boolean immediate = step.all().picks("emit", "watermark", "immediate");
    if (!immediate) {
      step.all()
          .refuse(
              "allowed_lateness",
              "needs emit: immediate, since an exact answer cannot be corrected; to wait longer for events, raise the source's lag");
    }
    return new Emit(
        immediate,
        step.all().find("allowed_lateness").map(Setting::duration).orElse(DEFAULT_LATENESS));
  }

  Meaning addTo(Meaning meaning) {
    return meaning
        .withIf(immediate, "emit", "immediate")
        .withIf(immediate, "allowed_lateness", lateness);
  }

  long lateFrom(long time) {
    return time + 1 + (immediate ? lateness.toMillis() : 0);
  }

  void explain(Explanation out, Shape input) {
    if (immediate && !input.isBatch()) {
      out.say(Topic.FIRES, "One row for each event, at once, from the events that have arrived.");
      out.say(Topic.FIRST, "With the first event.");
      Words.sayLate(
          out,
          input,
          "An event is late if its time is more than "
              + Words.length(lateness)
              + " behind the watermark.");
      return;
    }
    out.say(Topic.FIRES, "One row for each event, " + Words.once(input, "it") + ".");
    if (!input.isBatch()) {
      out.say(
          Topic.FIRST, "For the first event, after the source's lag; no range has to fill first.");
    }
    Words.sayLateIfBehind(out, input);
  }
}
