package dev.mullion.sink.deliver;

import dev.mullion.flow.Count;
import dev.mullion.flow.Origins;
import dev.mullion.row.Json;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;

/**
 * What becomes of the rows that one sink refuses.
 *
 * @param sink the name of the sink's transforms and counters
 */
public record Undeliverable(String sink, Feed feed, Origins origins, ZoneId zone)
    implements Serializable {
  /** A server may repeat the whole value in its answer. */
  private static final int LONGEST_PROBLEM = 500;

  /**
   * Ever shorter forms of a late or rejected row. A result has none: it is whole or it is wrong.
   */
  Iterable<Event<Result>> cutsOf(Event<Result> result) {
    if (!feed.reports()) {
      return List.of();
    }
    // An id may hold a key, and so be what is too long.
    String id = feed.ids().of(result.position());
    String shortId = ShortIds.shorten(id);
    Position position = shortId.equals(id) ? result.position() : Origins.labelled(0, shortId);
    return () ->
        CutRows.of(result.value().row(), zone)
            .map(row -> result.withValue(Result.of(row)).withPosition(position))
            .iterator();
  }

  /** Equal for the rows that one bad key would spoil. */
  Object keyOf(Event<Result> result) {
    Row row = result.value().row();
    return feed.keyFields().isEmpty()
        ? result.position()
        : feed.keyFields().stream().map(row::get).toList();
  }

  /** The report of a row that the sink will not get. */
  public Rejected reject(Event<Result> result, Delivery delivery, Refusal refusal) {
    if (result.value().change() == Result.Change.DROP) {
      // The summary takes the rejected from those handed over, and a dropped pane was not counted.
      Count.WRITTEN.add(sink, 1);
    }
    String problem = Values.shorten(delivery.redactor().scrub(refusal.problem()), LONGEST_PROBLEM);
    String id = ShortIds.shorten(feed.ids().of(result.position()));
    return new Rejected(
        Rejected.Reason.UNDELIVERABLE,
        delivery.label() + " cannot take this row: " + problem,
        origins.describe(result.position()),
        Json.text(result.value().row(), zone),
        sink + "|" + id + "|" + result.value().revision());
  }
}
