package dev.mullion.plan;

import dev.mullion.flow.Origins;
import dev.mullion.flow.Shape;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Sink;

/**
 * A sink, with the stream that it reads.
 *
 * @param name names its transforms and counters, and stays the same when other sinks are added
 * @param emitFrom the time, in epoch milliseconds, before which results are left out
 */
public record PlannedSink(
    String name, Settings settings, String from, Shape shape, Sink sink, long emitFrom) {
  boolean readsPanes() {
    return sink.reads() != Sink.Reads.FINAL_ROWS;
  }

  boolean readsRejected() {
    return from.equals(Job.REJECTED);
  }

  Feed feed(Origins origins) {
    Shape.Windows windows = shape.windows();
    return new Feed(
        from,
        shape.fields().known(),
        shape.fields().hasMore(),
        shape.keptKeyFields(),
        readsPanes() ? shape.panes() : Feed.Panes.SINGLE,
        windows != null && windows.sessions() && shape.panes() != Feed.Panes.SINGLE,
        origins.idsOf(from),
        readsRejected() || from.equals(Job.LATE) || from.endsWith(Job.lateOf("")));
  }
}
