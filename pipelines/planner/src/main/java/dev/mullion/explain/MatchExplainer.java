package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.Step;
import java.time.Duration;

/** Explains {@code match}. */
final class MatchExplainer {
  private MatchExplainer() {}

  static void say(Step step, MatchOperation match, Explanation out) {
    Duration within = match.within();
    out.say(
        Topic.DOES,
        "Finds %s among consecutive events, %s%s. The earliest match wins, and the search goes on after it."
            .formatted(
                match.pattern(),
                Sentences.forEach(step.key()),
                within == null ? "" : ", within " + Span.format(within)));
    match
        .names()
        .forEach(
            name ->
                out.say(
                    Topic.DOES, "The name " + name.name() + " takes " + events(step, name) + "."));
    if (!match.compute().names().isEmpty()) {
      out.say(
          Topic.DOES, "Computes " + Sentences.list(match.compute().names()) + " over each match.");
    }
    out.say(
        Topic.FIRES,
        "Once for each match, %s."
            .formatted(Sentences.once(step.input(), "the last event that could change it")));
    out.say(
        Topic.STATE,
        "The events that a match may still take"
            + (within == null ? "." : ", for " + Span.format(within) + " at most.")
            + (match.usesLag() ? " Also what lag needs, for each key ever seen." : ""));
    Sentences.sayLateIfBehind(out, step.input());
    Sentences.sayCosts(out, match.compute(), step.input());
  }

  private static String events(Step step, MatchOperation.PatternName name) {
    if (name.lagging() != null) {
      return "the events that meet its definition, which looks back with lag";
    }
    return name.condition() == null
        ? "any event"
        : "the events where " + step.textOf(name.condition());
  }
}
