package dev.mullion.jobfile;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.job.Settings;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.TopOperation;
import dev.mullion.plan.WindowOperation;
import java.util.Map;

/** Reads {@code top}. */
final class TopReader {
  private TopReader() {}

  static OperationDraft read(StepSettings step) {
    Settings top = step.own().only("n", "by");
    StreamShape input = step.input();
    if (input.windows() == null) {
      throw top.error(
          "top ranks the rows of each window, and %s; put a window step before it, {type: global} for all the input"
              .formatted(
                  step.from().size() == 1
                      ? step.from().get(0) + " has no windows"
                      : String.join(" and ", step.from()) + " have none in common"));
    }
    step.all()
        .refuse(
            "clock",
            "does not work with top, which needs its rows' own times to tell their windows apart; remove it");
    StepKey within = step.key();
    int n = top.require("n", "3").count();
    Expression by = step.expression(top.require("by", "total"), Expression::requireNumber);
    if (step.fields().surelyHas(WindowOperation.START)) {
      step.fields().require(WindowOperation.START, step.chosen());
      within = within.and(WindowOperation.START);
      StepSettings.checked(step.chosen(), within::fields);
    }
    return new OperationDraft(
        new TopOperation(n, by, within),
        input.finalRowsBy(input.keyFields()),
        step.fields().plus(Map.of(TopOperation.RANK, Type.INTEGER)));
  }
}
