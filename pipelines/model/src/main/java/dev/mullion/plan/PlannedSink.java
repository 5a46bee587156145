package dev.mullion.plan;

import dev.mullion.flow.Origins;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Sink;
import java.util.List;
import java.util.Set;

/**
 * A sink, with the stream that it reads.
 *
 * @param name names its transforms and counters, and stays the same when other sinks are added
 * @param emitFrom the time, in epoch milliseconds, before which results are left out
 * @param formerFields see {@link Feed#formerFields}
 */
public record PlannedSink(
    String name,
    String from,
    StreamShape shape,
    StreamSchema schema,
    Sink sink,
    long emitFrom,
    List<String> formerFields) {
  public PlannedSink(
      String name, String from, StreamShape shape, StreamSchema schema, Sink sink, long emitFrom) {
    this(name, from, shape, schema, sink, emitFrom, List.of());
  }

  /** This sink, for a job whose rows have had these fields in one run or another. */
  PlannedSink afterHaving(Set<String> fields) {
    List<String> former = fields.stream().filter(field -> !schema.surelyHas(field)).toList();
    return new PlannedSink(name, from, shape, schema, sink, emitFrom, former);
  }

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
        schema.types(),
        formerFields);
  }
}
