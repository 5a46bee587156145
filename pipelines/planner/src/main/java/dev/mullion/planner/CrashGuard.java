package dev.mullion.planner;

import dev.mullion.flow.MapBatches;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowGeometry.WindowType;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Layout;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.Sink;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.checkpoint.UntilCheckpoint;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.values.PCollectionList;
import org.jspecify.annotations.Nullable;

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
    if (results.timing().kind() != Timing.Kind.LIVE || !planned.sink().writesIds()) {
      return results;
    }
    if (feed.reports()) {
      return plan.sources().stream().anyMatch(source -> isLive(source) && !isSocket(source))
          ? held(results, planned)
          : results;
    }
    return reconciliationOf(planned, feed, results.timing())
        .map(reconciliation -> reconciliation.applyTo(results))
        .orElse(results);
  }

  /** Empty if no crash can change what the sink was given. */
  Optional<Reconciliation> reconciliationOf(PlannedSink planned, Feed feed, Timing timing) {
    Sink sink = planned.sink();
    Set<String> upstream = upstreamOf(planned.from(), step -> true);
    List<Step> last = statefulIn(upstreamOf(planned.from(), step -> !step.isStateful()));
    if (sink.isExactlyOnce()
        || !planned.readsPanes()
        || last.isEmpty()
        || plan.sources().stream().anyMatch(it -> isSocket(it) && upstream.contains(it.name()))) {
      return Optional.empty();
    }
    Optional<List<String>> keys = keysOf(last);
    List<String> placement = keys.orElseGet(() -> last.stream().map(Step::name).toList());
    return Optional.of(
        new Reconciliation(
            planned.name() + "." + nameOf(placement),
            keys.isEmpty(),
            feed,
            sink.rowKey(),
            hasWindow(sink.rowKey(), planned.shape().windows()),
            timing,
            last.stream().anyMatch(CrashGuard::givesCountWindows),
            plan.history().sources().stream()
                .allMatch(it -> it.missingBefore() == Event.MIN_TIME)));
  }

  /** Each step's name with the origins of its key. Empty if a crash may change any of the keys. */
  private Optional<List<String>> keysOf(List<Step> steps) {
    List<String> keys =
        steps.stream()
            .flatMap(step -> KeyOrigins.of(step, plan).map(key -> step.name() + key).stream())
            .toList();
    return keys.size() == steps.size() ? Optional.of(keys) : Optional.empty();
  }

  /**
   * Names what decides which shard makes a row. A row is looked for only in the shard that wrote
   * it, so a job that makes it in another must not take up the journal: it would retract the row.
   */
  private String nameOf(List<String> placement) {
    int shards = plan.shards().orElse(PerKey.DEFAULT_SHARDS);
    return Integer.toHexString((shards + " " + placement.stream().sorted().toList()).hashCode());
  }

  private static boolean hasWindow(List<String> key, StreamShape.@Nullable Windows windows) {
    if (windows == null) {
      return false;
    }
    // Of the other kinds, windows that end at different times may share a start.
    boolean startTellsEnd =
        windows.geometry() instanceof AlignedWindows aligned
            && aligned.type() != WindowType.CUMULATING;
    List<String> bounds = startTellsEnd ? WindowOperation.BOUNDS : List.of(WindowOperation.END);
    return key.stream().map(Layout::fold).anyMatch(bounds::contains);
  }

  private static boolean givesCountWindows(Step step) {
    StreamShape.Windows windows = step.shape().windows();
    return windows != null && windows.geometry() instanceof CountedWindows;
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

  private List<Step> statefulIn(Set<String> names) {
    return plan.steps().stream()
        .filter(it -> it.isStateful() && names.contains(it.name()))
        .toList();
  }

  /** The stream, and the steps and sources whose rows reach it {@code through} such steps. */
  private Set<String> upstreamOf(String stream, Predicate<Step> through) {
    Set<String> names = new HashSet<>(Set.of(stream));
    for (int i = plan.steps().size() - 1; i >= 0; i--) {
      Step step = plan.steps().get(i);
      if (names.contains(step.name()) && through.test(step)) {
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
