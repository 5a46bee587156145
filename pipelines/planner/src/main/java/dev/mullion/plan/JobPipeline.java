package dev.mullion.plan;

import dev.mullion.flow.Count;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Form;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.job.Redactor;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.Sink;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.source.Source;
import dev.mullion.step.Assembly;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PCollection;

/**
 * A plan's sources and steps in a Beam pipeline.
 *
 * <p>Flink finds a transform's saved state by its name. So every name here is made of the job's own
 * names, and stays the same when other steps or sinks come and go.
 */
public final class JobPipeline {
  private final Plan plan;
  private final Map<String, Flow> flows = new HashMap<>();
  private final SideStreams side;
  private final Origins origins;
  private int preparedSinks;

  /** Adds the sources and steps of a {@linkplain Plan#check checked} plan to {@code pipeline}. */
  public JobPipeline(Plan plan, Pipeline pipeline) {
    this.plan = plan;
    side = new SideStreams(plan, pipeline);
    plan.sources().forEach(source -> addSource(source, pipeline));
    origins = plan.origins();
    Assembly assembly = new StepAssembly();
    plan.steps().forEach(step -> flows.put(step.name(), step.build(assembly)));
  }

  private void addSource(PlannedSource source, Pipeline pipeline) {
    String name = source.name();
    Source.Output output = source.source().read(pipeline, name + ".read", source.demand());
    MapBatches<Row, Row> count =
        MapBatches.into(
            RowCoder.of(),
            batch -> {
              Count.USED.add(name, batch.size());
              return batch;
            });
    flows.put(name, Flow.of(output.events().apply(name + ".count", count)));
    side.addRejectedBySource(name, output.rejected());
  }

  /** One of {@link Plan#streams}. Reading it here does not count as a sink's reading it. */
  public Flow stream(String name) {
    return flows.computeIfAbsent(name, absent -> Flow.of(side.stream(name)));
  }

  /**
   * Prepares {@code planned}, and adds its writing to the pipeline. Call it for each of the plan's
   * sinks. Any of them may reject rows, so those that read {@code rejected} are added with the
   * last.
   */
  public void addSink(PlannedSink planned) throws IOException {
    planned.sink().prepare(planned.feed(origins));
    if (!planned.readsRejected()) {
      write(planned);
    }
    if (++preparedSinks == plan.sinks().size()) {
      plan.sinks().stream().filter(PlannedSink::readsRejected).forEach(this::write);
    }
  }

  private void write(PlannedSink planned) {
    Flow flow = stream(planned.from());
    EventStream<Result> results =
        flow.isRevised() && planned.readsPanes()
            ? feed(planned, flow.panes(), Form.panes())
            : feed(planned, flow.finals(), Form.finals());
    Feed feed = planned.feed(origins);
    EventStream<Result> marked = plan.coverageOf(planned.from()).mark(results, planned.name());
    if (planned.sink() instanceof DeliveringSink sink) {
      var undeliverable = new Undeliverable(planned.name(), feed, origins, plan.job().zone());
      side.addRejectedBySink(
          planned, sink.delivery().writeOrReject(marked, sink.destination(feed), undeliverable));
    } else {
      planned.sink().write(marked, planned.name(), feed);
    }
  }

  private static <V> EventStream<Result> feed(
      PlannedSink planned, EventStream<V> rows, Form<V> form) {
    String name = planned.name();
    long emitFrom = planned.emitFrom();
    boolean wantsDrops = planned.sink().reads() == Sink.Reads.EVERY_CHANGE;
    return rows.apply(
        name + ".feed",
        MapBatches.into(
            ResultCoder.of(),
            batch -> {
              List<Event<Result>> out = new ArrayList<>(batch.size());
              int written = 0;
              int early = 0;
              for (Event<V> event : batch) {
                Result result = form.resultOf(event.value());
                int shown = result.change() == Result.Change.DROP ? 0 : 1;
                if (event.time() < emitFrom) {
                  early += shown;
                } else if (shown == 1 || wantsDrops) {
                  written += shown;
                  out.add(event.withValue(result));
                }
              }
              Count.WRITTEN.add(name, written);
              Count.FILTERED.add(name, early);
              return out;
            }));
  }

  private final class StepAssembly implements Assembly {
    @Override
    public Flow flowOf(String name) {
      return Objects.requireNonNull(flows.get(name));
    }

    @Override
    public Origins origins() {
      return origins;
    }

    @Override
    public Redactor redactor() {
      return plan.job().parameters().redactor();
    }

    @Override
    public boolean readsPanesOf(String step) {
      return plan.readsPanesOf(step);
    }

    @Override
    public boolean isKeyedAsWritten(String step) {
      return plan.history().stepsKeyedAsWritten().contains(step);
    }

    @Override
    public void rejected(String stage, PCollection<Rejected> rows) {
      side.addRejected(stage, rows);
    }

    @Override
    public void late(String step, EventStream<Row> rows) {
      side.addLate(step, rows);
    }
  }
}
