package dev.mullion.planner;

import dev.mullion.flow.Count;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.plan.Coverage;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.Sink;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.source.Source;
import dev.mullion.step.OutputMode;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;

/**
 * A plan's sources and steps in a Beam pipeline.
 *
 * <p>Flink finds a transform's saved state by its name. So every name here is made of the job's own
 * names, and stays the same when other steps or sinks come and go.
 */
public final class JobPipeline {
  private final JobPlan plan;
  private final OptionalInt shards;
  private final Map<String, Coverage> coverage;
  private final Set<String> readAsPanes;
  private final Set<String> holdingForBeam;
  private final Map<String, Flow> flows = new HashMap<>();
  private final SideStreams side;
  private final Origins origins;
  private int preparedSinks;

  /** Adds the sources and steps of a checked plan to {@code pipeline}. */
  public JobPipeline(JobPlan plan, Pipeline pipeline) {
    this(plan, pipeline, OptionalInt.empty());
  }

  /** The same, with this many shards for each step in place of the library's default. */
  public JobPipeline(JobPlan plan, Pipeline pipeline, OptionalInt shards) {
    this(plan, pipeline, shards, Set.of());
  }

  private JobPipeline(
      JobPlan plan, Pipeline pipeline, OptionalInt shards, Set<String> holdingForBeam) {
    this.holdingForBeam = holdingForBeam;
    this.plan = plan;
    this.shards = shards;
    coverage = plan.coverage();
    readAsPanes = plan.stepsReadAsPanes();
    side = new SideStreams(plan, pipeline);
    plan.sources().forEach(source -> addSource(source, pipeline));
    origins = plan.origins();
    for (Step step : plan.steps()) {
      flows.put(step.name(), StepTranslator.translate(new StepBuilder(step, this)));
    }
  }

  /**
   * The same, for rows that go on to Beam's own transforms. Each stateful step that no other
   * follows holds the watermark as Beam's windows need. The rest cannot, since the job's own steps
   * read another meaning into it.
   */
  public static JobPipeline feedingBeam(JobPlan plan, Pipeline pipeline, OptionalInt shards) {
    Set<String> feedingState = new HashSet<>();
    Set<String> last = new HashSet<>();
    for (int i = plan.steps().size() - 1; i >= 0; i--) {
      Step step = plan.steps().get(i);
      boolean isFollowed = feedingState.contains(step.name());
      if (isFollowed || step.isStateful()) {
        feedingState.addAll(step.inputs());
      }
      if (!isFollowed) {
        last.add(step.name());
      }
    }
    return new JobPipeline(plan, pipeline, shards, last);
  }

  public JobPlan plan() {
    return plan;
  }

  OptionalInt shards() {
    return shards;
  }

  Origins origins() {
    return origins;
  }

  SideStreams sideStreams() {
    return side;
  }

  /** A step that runs behind the runner's watermark has no hold that would serve Beam. */
  boolean holdsForBeam(Step step, Timing input) {
    boolean onWallClock = step.inProcessingTime() || !input.hasWatermark();
    return holdingForBeam.contains(step.name())
        && (onWallClock || input.equals(Timing.of(input.kind())));
  }

  boolean isReadAsPanes(Step step) {
    return readAsPanes.contains(step.name());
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

  /** One of {@link JobPlan#streamNames}. Reading it here does not count as a sink's reading it. */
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
            ? feed(planned, flow.panes(), OutputMode.panes())
            : feed(planned, flow.finals(), OutputMode.finals());
    Feed feed = planned.feed(origins);
    EventStream<Result> marked =
        PartialMarks.add(
            results, coverage.getOrDefault(planned.from(), Coverage.WHOLE), planned.name());
    EventStream<Result> guarded = new CrashGuard(plan).applyTo(marked, planned, feed);
    if (planned.sink() instanceof DeliveringSink sink) {
      var undeliverable = new Undeliverable(planned.name(), feed, origins, plan.zone());
      side.addRejectedBySink(planned, sink.writeOrReject(guarded, undeliverable));
    } else {
      planned.sink().write(guarded, planned.name(), feed);
    }
  }

  private static <V> EventStream<Result> feed(
      PlannedSink planned, EventStream<V> rows, OutputMode<V> mode) {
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
                Result result = mode.resultOf(event.value());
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
}
