package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.JoinOperation.JoinType;
import dev.mullion.plan.Step;
import java.time.Duration;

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
    Duration lower = join.lower();
    if (lower == null || join.type() == JoinType.ASOF) {
      sayAsOf(step, join, keys, out);
    } else {
      sayPairs(step, join, keys, lower, out);
    }
    Sentences.sayLate(
        out,
        step.shape(),
        "A row of either side is late if it is behind the lower of the two watermarks.");
  }

  private static void sayPairs(
      Step step, JoinOperation join, String keys, Duration lower, Explanation out) {
    boolean keepsUnmatched = join.type() == JoinType.LEFT;
    out.say(
        Topic.DOES,
        "Pairs each row with each row of %s%s whose time is from %s to %s after its own. Their fields are named %sFIELD. A row with no match %s."
            .formatted(
                join.with(),
                keys,
                Span.format(lower),
                Span.format(join.upper()),
                join.prefix(),
                keepsUnmatched ? "comes with nulls" : "is left out"));
    out.say(
        Topic.FIRES,
        "A pair comes %s%s."
            .formatted(
                Sentences.once(step.shape(), "both its rows"),
                keepsUnmatched ? ", and a row alone once no match can come" : ""));
    out.say(Topic.STATE, "Both sides' rows, for as long as they can still match.");
  }

  private static void sayAsOf(Step step, JoinOperation join, String keys, Explanation out) {
    Duration lower = join.lower();
    out.say(
        Topic.DOES,
        "Adds to each row the last row of %s%s whose time is %s its own. Its fields are named %sFIELD. A row with no match comes with nulls."
            .formatted(
                join.with(),
                keys,
                lower == null
                    ? "at or before"
                    : "from %s to %s before"
                        .formatted(
                            Span.format(join.upper().negated()), Span.format(lower.negated())),
                join.prefix()));
    out.say(Topic.FIRES, "Once for each row, " + Sentences.once(step.shape(), "it") + ".");
    out.say(
        Topic.STATE,
        "One row of %s for each key %s%s."
            .formatted(
                join.with(),
                lower == null ? "ever seen" : "seen in the last " + Span.format(lower.negated()),
                join.upper().isZero() ? "" : ", and its rows that are still too recent"));
  }
}
