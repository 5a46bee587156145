package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.plan.Step;
import dev.mullion.plan.TopOperation;
import java.util.Objects;

/** Explains {@code top}. */
final class TopExplainer {
  private TopExplainer() {}

  static void say(Step step, TopOperation top, Explanation out) {
    out.say(
        Topic.DOES,
        "Keeps the %d rows with the largest %s in each window of %s%s, and adds their rank. Ties share a rank, so there may be more."
            .formatted(
                top.n(),
                top.by(),
                Objects.requireNonNull(step.input().windows()).step(),
                step.key().isEmpty() ? "" : ", " + Sentences.forEach(step.key())));
    out.say(Topic.FIRES, "Once for each window, when its rows are final.");
    out.say(Topic.STATE, "A window's rows, only until then.");
    out.say(Topic.LATE, "None: it reads final rows.");
  }
}
