package dev.mullion.explain;

import dev.mullion.aggregate.Compute;
import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.Emit;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import java.time.Duration;
import java.util.List;

/** Explains {@code running} and {@code trailing}. */
record PerEventExplainer(Step step, Explanation out) {
  void say(RunningOperation running) {
    Compute compute = running.compute();
    Duration ttl = running.ttl();
    out.say(
        Topic.DOES,
        "Adds %s to each event: aggregates so far, %s.%s"
            .formatted(
                Sentences.list(compute.names()),
                Sentences.forEach(step.key()),
                ttl == null
                    ? ""
                    : " A key starts afresh after " + Span.format(ttl) + " of silence."));
    say(running.emit());
    out.say(
        Topic.STATE,
        "One partial result for each key"
            + (ttl == null ? " ever seen." : " seen in the last " + Span.format(ttl) + "."));
    boolean grows = !step.key().isEmpty() || !compute.keptValues().isEmpty();
    if (ttl == null && grows && !step.input().isBatch()) {
      out.say(
          Topic.WARNING,
          "With ttl: never nothing is forgotten, so state grows without bound while the input goes on.");
    }
    Sentences.sayCosts(out, compute, step.input());
  }

  void say(TrailingOperation trailing) {
    List<String> ranges = List.copyOf(trailing.ranges().keySet());
    List<String> added = List.copyOf(trailing.added().keySet());
    out.say(
        Topic.DOES,
        "Adds %s to each event: aggregates %s over the last %s."
            .formatted(
                Sentences.list(added), Sentences.forEach(step.key()), Sentences.list(ranges)));
    out.say(
        Topic.EXAMPLE,
        "For an event at t, %s covers [t - %s, t%s."
            .formatted(
                added.get(0),
                ranges.get(0),
                trailing.excludesCurrent()
                    ? "), without the event itself"
                    : "], the event included"));
    say(trailing.emit());
    out.say(
        Topic.STATE,
        "One partial result for each instant with events in a key's last %s, shared by all ranges. A silent key ends with none."
            .formatted(Span.format(trailing.longest())));
    Sentences.sayCosts(out, trailing.compute(), step.input());
    warnOfOneWindowMore(trailing);
  }

  /** A range includes both its ends, and the rows of aligned windows fall on both. */
  private void warnOfOneWindowMore(TrailingOperation trailing) {
    StreamShape.Windows windows = step.input().windows();
    if (trailing.excludesCurrent()
        || step.inProcessingTime()
        || windows == null
        || !(windows.geometry() instanceof AlignedWindows aligned)
        || aligned.every().months() != 0) {
      return;
    }
    long period = aligned.every().millis();
    trailing
        .ranges()
        .forEach(
            (name, range) -> {
              long count = range.toMillis() / period;
              if (period > 1 && range.toMillis() % period == 0) {
                String fix =
                    count == 1
                        ? "For one window, use its row as it is."
                        : "For %d windows, write %s."
                            .formatted(
                                count, Span.format(range.minusMillis(period > 1_000 ? 1_000 : 1)));
                out.say(
                    Topic.WARNING,
                    "The range %s covers %d windows of %s, not %d, because it includes both its ends and a row comes every %s. %s"
                        .formatted(name, count + 1, windows.step(), count, aligned.every(), fix));
              }
            });
  }

  private void say(Emit emit) {
    StreamShape input = step.input();
    if (emit.immediate() && !input.isBatch()) {
      out.say(Topic.FIRES, "One row for each event, at once, from the events that have arrived.");
      out.say(Topic.FIRST, "With the first event.");
      Sentences.sayLate(
          out,
          input,
          "An event is late if its time is more than %s behind the watermark."
              .formatted(Span.format(emit.lateness())));
      return;
    }
    out.say(Topic.FIRES, "One row for each event, " + Sentences.once(input, "it") + ".");
    if (!input.isBatch()) {
      out.say(
          Topic.FIRST, "For the first event, after the source's lag; no range has to fill first.");
    }
    Sentences.sayLateIfBehind(out, input);
  }
}
