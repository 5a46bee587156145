package dev.mullion.jobfile;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.TopOperation;
import dev.mullion.plan.TopOperation.RankItem;
import dev.mullion.plan.WindowGeometry;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.Global;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.ValueType;
import dev.mullion.sink.Feed.Panes;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code top}. */
final class TopReader {
  private static final Pattern DIRECTED = Pattern.compile("(?i)\\s(ASC|DESC)$");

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
    Setting written = top.require("by", "total");
    if (written.list().isEmpty()) {
      throw written.invalid("is empty; list what to rank by, as in [total, name ASC]");
    }
    List<RankItem> by = written.list().stream().map(item -> readItem(step, item)).toList();
    boolean bare =
        !written.isList()
            && !DIRECTED.matcher(written.text().strip()).find()
            && isNumberOrTime(by.get(0));
    // The bounds of sessions and count windows change from pane to pane.
    WindowGeometry windows = input.windows().geometry();
    boolean live =
        input.windows().early()
            && input.panes() == Panes.ACCUMULATING
            && !input.explodedPanes()
            && !input.isBatch()
            && (windows instanceof AlignedWindows || windows instanceof Global);
    if (step.fields().surelyHas(WindowOperation.START)) {
      step.fields().require(WindowOperation.START, step.chosen());
      within = within.and(WindowOperation.START);
      StepSettings.checked(step.chosen(), within::fields);
    }
    return new OperationDraft(
        new TopOperation(n, by, bare, within, live),
        live ? input : input.finalRowsBy(input.keyFields()),
        step.fields().plus(Map.of(TopOperation.RANK, Type.INTEGER)));
  }

  private static RankItem readItem(StepSettings step, Setting item) {
    String text = item.text().strip();
    Matcher direction = DIRECTED.matcher(text);
    boolean directed = direction.find();
    Expression value =
        step.expression(item, directed ? text.substring(0, direction.start()) : text, any -> any);
    Expression ordered =
        value.type().value() == ValueType.BOOLEAN
            ? null
            : StepSettings.checked(item, () -> value.ordered(step.zone()));
    return new RankItem(value, ordered, directed && direction.group(1).equalsIgnoreCase("ASC"));
  }

  private static boolean isNumberOrTime(RankItem item) {
    return item.ordered() != null && !item.ordered().type().statedText();
  }
}
