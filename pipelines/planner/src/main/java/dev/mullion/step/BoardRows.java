package dev.mullion.step;

import dev.mullion.plan.TopOperation;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.util.List;
import org.apache.beam.sdk.values.KV;

/** The rows of a live {@code top}: the window's own, with their rank. */
public final class BoardRows implements ResultRows<Place<Keyed<BoardEntry>>> {
  private static final long serialVersionUID = 1;

  private final Extension rank = new Extension(List.of(TopOperation.RANK));
  private final Extension pane = new Extension(List.of(WindowOperation.PANE));
  private final Extension revision = new Extension(List.of(WindowOperation.REVISION));
  private final boolean ofPanes;

  /** Takes whether the rows are panes, which need the board's revision to replace one another. */
  public BoardRows(boolean ofPanes) {
    this.ofPanes = ofPanes;
  }

  @Override
  public Row rowOf(Event<KV<Key, Place<Keyed<BoardEntry>>>> result) {
    Place<Keyed<BoardEntry>> place = result.value().getValue();
    Row row = rank.apply(place.value().row(), new Object[] {BigDecimal.valueOf(place.rank())});
    if (ofPanes && revision.isIn(row)) {
      row = revision.apply(row, new Object[] {BigDecimal.valueOf(place.revision())});
    }
    return place.retracted() && pane.isIn(row) ? pane.apply(row, new Object[] {"retract"}) : row;
  }

  @Override
  public Result paneOf(Place<Keyed<BoardEntry>> place, Row row) {
    return new Result(
        row, place.revision(), place.retracted() ? Result.Change.RETRACT : Result.Change.PUT);
  }
}
