package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.plan.Step;
import dev.mullion.plan.TopOperation;
import java.util.Objects;
import java.util.stream.Collectors;

/** Explains {@code top}. */
final class TopExplainer {
  private TopExplainer() {}

  static void say(Step step, TopOperation top, Explanation out) {
    out.say(
        Topic.DOES,
        "Keeps the %s with %s in each window of %s%s, and adds their rank. Ties share a rank, so there may be more."
            .formatted(
                top.n() == 1 ? "row" : top.n() + " rows",
                top.by().stream()
                    .map(
                        item ->
                            (item.ascending() ? "the smallest " : "the largest ") + item.value())
                    .collect(Collectors.joining(", then ")),
                Objects.requireNonNull(step.input().windows()).step(),
                step.key().isEmpty() ? "" : ", " + Sentences.forEach(step.key())));
    if (top.live()) {
      out.say(
          Topic.FIRES,
          "As panes come, a row for each change of value or rank in the top, and a retraction for each row that leaves it.");
      out.say(Topic.STATE, "The newest pane of every row of each open window.");
      out.say(Topic.LATE, "None: it waits for every pane.");
      return;
    }
    out.say(Topic.FIRES, "Once for each window, when its rows are final.");
    out.say(Topic.STATE, "A window's rows, only until then.");
    out.say(Topic.LATE, "None: it reads final rows.");
  }
}
