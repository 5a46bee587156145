package dev.mullion.plan;

import dev.mullion.flow.Origins;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Sink;

/**
 * A sink, with the stream that it reads.
 *
 * @param name names its transforms and counters, and stays the same when other sinks are added
 * @param emitFrom the time, in epoch milliseconds, before which results are left out
 */
public record PlannedSink(
    String name, String from, StreamShape shape, StreamSchema schema, Sink sink, long emitFrom) {
  public boolean readsPanes() {
    return sink.reads() != Sink.Reads.FINAL_ROWS;
  }

  public boolean readsRejected() {
    return from.equals(JobPlan.REJECTED);
  }

  /** What the sink is told of its rows. */
  public Feed feed(Origins origins) {
    return new Feed(
        from,
        schema.names(),
        schema.hasMore(),
        shape.keyFieldsIn(schema),
        readsPanes() ? shape.panes() : Feed.Panes.SINGLE,
        shape.revisesSessions(),
        origins.idsOf(from),
        JobPlan.isSideStream(from),
        schema.types());
  }
}
