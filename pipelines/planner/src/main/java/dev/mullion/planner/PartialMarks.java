package dev.mullion.planner;

import dev.mullion.flow.MapBatches;
import dev.mullion.plan.Coverage;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each row that a {@link Coverage} finds partial its mark, on its way to a sink. */
final class PartialMarks {
  private static final String MARK = "partial";

  /** For a row that has a field named {@link #MARK} of its own. */
  private static final String OTHER_MARK = "result_partial";

  private PartialMarks() {}

  static EventStream<Result> add(EventStream<Result> results, Coverage coverage, String sink) {
    Coverage.Rule rule = coverage.partial();
    if (rule == null) {
      return results;
    }
    return results.apply(
        sink + ".partial", MapBatches.eachInto(ResultCoder.of(), each -> judged(each, rule)));
  }

  private static Event<Result> judged(Event<Result> event, Coverage.Rule rule) {
    Result result = event.value();
    Row row = result.row();
    if (!rule.test(row, event.time(), event.position())) {
      return event;
    }
    String mark = row.layout().indexOf(MARK) == Layout.ABSENT ? MARK : OTHER_MARK;
    Layout layout = row.layout().plus(List.of(mark));
    @Nullable Object[] values = row.copyValues(layout.size());
    values[layout.indexOf(mark)] = true;
    return event.withValue(
        new Result(Row.of(layout, values), result.revision(), result.change(), true));
  }
}
