package dev.mullion.planner;

import dev.mullion.flow.MapBatches;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.step.OutputMode;
import dev.mullion.step.UnionRows;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.values.PCollectionList;

/** Builds {@code from: [a, b]}. The runner gives the flattened stream the lowest watermark. */
final class UnionTranslator {
  private final JobPlan plan;
  private final Step step;
  private final Function<String, Flow> flows;

  private UnionTranslator(JobPlan plan, Step step, Function<String, Flow> flows) {
    this.plan = plan;
    this.step = step;
    this.flows = flows;
  }

  /** The rows that {@code step} reads, given those of each source and step by its name. */
  static Flow inputOf(JobPlan plan, Step step, Function<String, Flow> flows) {
    if (step.from().size() == 1) {
      return flows.apply(step.from().get(0));
    }
    UnionTranslator union = new UnionTranslator(plan, step, flows);
    return step.from().stream().map(flows).anyMatch(Flow::isRevised)
        ? Flow.revised(union::finals, union::panes)
        : Flow.of(union.finals());
  }

  private EventStream<Row> finals() {
    return flatten(OutputMode.finals(), (name, flow) -> flow.finals());
  }

  private EventStream<Result> panes() {
    MapBatches<Row, Result> asOnlyPane =
        MapBatches.eachInto(ResultCoder.of(), event -> event.withValue(Result.of(event.value())));
    return flatten(
        OutputMode.panes(),
        (name, flow) ->
            flow.isRevised() ? flow.panes() : flow.finals().apply(name + ".once", asOnlyPane));
  }

  private <V> EventStream<V> flatten(
      OutputMode<V> mode, BiFunction<String, Flow, EventStream<V>> streamOf) {
    String name = step.name() + ".union." + mode.name();
    List<EventStream<V>> parts = new ArrayList<>();
    for (String input : step.from()) {
      UnionRows rows = new UnionRows(plan, step, input);
      String part = name + "." + input;
      parts.add(
          ProcessingTime.onOwnClock(
              step,
              streamOf
                  .apply(part, flows.apply(input))
                  .apply(
                      part,
                      MapBatches.<V, V>eachInto(mode.coder(), event -> rows.apply(event, mode)))));
    }
    return EventStream.of(
        PCollectionList.of(parts.stream().map(EventStream::batches).toList())
            .apply(name, Flatten.pCollections()),
        mode.coder(),
        parts.stream().map(EventStream::timing).reduce(Timing::union).orElseThrow());
  }
}
