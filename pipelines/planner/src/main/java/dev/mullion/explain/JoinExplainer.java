package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.Step;

/** Explains {@code join}. */
final class JoinExplainer {
  private JoinExplainer() {}

  static void say(Step step, JoinOperation join, Explanation out) {
    String keys =
        step.key().isEmpty()
            ? ""
            : " whose %s equals its %s and"
                .formatted(
                    Sentences.list(join.otherKey().names()), Sentences.list(step.key().names()));
    out.say(
        Topic.DOES,
        "Pairs each row with each row of %s%s whose time is from %s to %s after its own. Their fields are named %sFIELD. A row with no match %s."
            .formatted(
                join.with(),
                keys,
                Span.format(join.lower()),
                Span.format(join.upper()),
                join.prefix(),
                join.keepsUnmatched() ? "comes with nulls" : "is left out"));
    out.say(
        Topic.FIRES,
        "A pair comes %s%s."
            .formatted(
                Sentences.once(step.shape(), "both its rows"),
                join.keepsUnmatched() ? ", and a row alone once no match can come" : ""));
    out.say(Topic.STATE, "Both sides' rows, for as long as they can still match.");
    Sentences.sayLate(
        out,
        step.shape(),
        "A row of either side is late if it is behind the lower of the two watermarks.");
  }
}
