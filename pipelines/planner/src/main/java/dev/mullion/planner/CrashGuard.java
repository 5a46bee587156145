package dev.mullion.planner;

import dev.mullion.flow.MapBatches;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.Sink;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.transforms.checkpoint.UntilCheckpoint;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * Keeps a crash from leaving a contradiction in a live sink. Late and rejected rows wait for a
 * checkpoint. Results may not wait, and are corrected after a restore.
 *
 * <p>A socket's lines never come again. So nothing can contradict their rows, and to hold back or
 * retract one could only lose it.
 */
record CrashGuard(JobPlan plan) {
  private static final String SOCKET = "socket";

  EventStream<Result> applyTo(EventStream<Result> results, PlannedSink planned, Feed feed) {
    Sink sink = planned.sink();
    if (results.timing().kind() != Timing.Kind.LIVE || !sink.writesIds()) {
      return results;
    }
    if (feed.reports()) {
      return plan.sources().stream().anyMatch(source -> isLive(source) && !isSocket(source))
          ? held(results, planned)
          : results;
    }
    Set<String> upstream = upstreamOf(planned.from());
    if (sink.isExactlyOnce()
        || !planned.readsPanes()
        || plan.steps().stream().noneMatch(it -> it.isStateful() && upstream.contains(it.name()))
        || plan.sources().stream().anyMatch(it -> isSocket(it) && upstream.contains(it.name()))) {
      return results;
    }
    StreamShape.Windows windows = planned.shape().windows();
    return new Reconciliation(
            planned.name(),
            feed,
            sink.rowKey(),
            results.timing(),
            windows != null && windows.geometry() instanceof CountedWindows,
            plan.history().sources().stream().allMatch(it -> it.missingBefore() == Event.MIN_TIME))
        .applyTo(results);
  }

  private static EventStream<Result> held(EventStream<Result> reports, PlannedSink planned) {
    String name = planned.name() + ".held";
    if (!planned.sink().isExactlyOnce()) {
      return reports.apply(name, UntilCheckpoint.hold());
    }
    // The sink holds its rows itself. This gives up what a run without that delivery had held.
    EventStream<Result> leftOver =
        reports
            .apply(
                name + ".none",
                MapBatches.<Result, Result>into(ResultCoder.of(), batch -> List.of()))
            .apply(name, UntilCheckpoint.hold());
    return EventStream.of(
        PCollectionList.of(leftOver.batches())
            .and(reports.batches())
            .apply(name + ".all", Flatten.pCollections()),
        ResultCoder.of(),
        reports.timing());
  }

  /** The stream, and every step and source that its rows come from. */
  private Set<String> upstreamOf(String stream) {
    Set<String> names = new HashSet<>(Set.of(stream));
    for (int i = plan.steps().size() - 1; i >= 0; i--) {
      Step step = plan.steps().get(i);
      if (names.contains(step.name())) {
        names.addAll(step.inputs());
      }
    }
    return names;
  }

  private static boolean isLive(PlannedSource source) {
    return source.source().timing().kind() == Timing.Kind.LIVE;
  }

  private static boolean isSocket(PlannedSource source) {
    return source.kind().equals(SOCKET);
  }
}
