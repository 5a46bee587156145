package dev.mullion.step;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultIds;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What comes before the shuffle in a live {@code top}. A pane that is retracted, filtered or
 * rejected, here or earlier, takes its row off the board.
 *
 * <p>Entries are keyed by their window alone, which their time tells: a row's group may change from
 * pane to pane, and a dropped pane may lack the fields that would say which it was in.
 */
public record BoardStage(
    @Nullable Expression where,
    KeyFields group,
    Scores scores,
    ResultIds ids,
    @Nullable EventTime eventTime)
    implements Stage<Result, Keyed<BoardEntry>> {

  @Override
  public Outcome map(Event<Result> event, List<Event<Keyed<BoardEntry>>> out) {
    if (event.value().change() != Result.Change.PUT) {
      reject(event, out);
      return Outcome.PASSED_ON;
    }
    Row row = event.value().row();
    Row seen = eventTime == null ? row : eventTime.addTo(row, event);
    if (where != null && !where.test(seen)) {
      reject(event, out);
      return Outcome.FILTERED;
    }
    out.add(entry(event, group.keyOf(seen).toString(), scores.of(seen)));
    return Outcome.USED;
  }

  @Override
  public Row reject(Event<Result> event, List<Event<Keyed<BoardEntry>>> out) {
    out.add(entry(event, "", List.of()));
    return event.value().row();
  }

  private Event<Keyed<BoardEntry>> entry(
      Event<Result> event, String groupText, List<@Nullable Object> score) {
    Result pane = event.value();
    var entry = new BoardEntry(ids.of(event.position()), pane.revision(), groupText, score);
    return event.withValue(new Keyed<>(Key.of(Long.toString(event.time())), entry, pane.row()));
  }
}
