package dev.mullion.sink.deliver;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row what a reader needs to keep one version of it: {@code result_id} and, where there
 * are panes, {@code revision}, even if a step dropped that. For one thread.
 */
public final class IdentifiedRows {
  public static final String ID = "result_id";
  public static final String REVISION = "revision";
  private static final String PANE = "pane";

  private final Feed feed;
  private final List<String> added;
  private Layout given = Layout.of();
  private Layout extended;

  public IdentifiedRows(Feed feed) {
    this.feed = feed;
    this.added = feed.panes() == Feed.Panes.SINGLE ? List.of(ID) : List.of(ID, REVISION);
    this.extended = given.plus(added);
  }

  /** The feed as it is after this class, in which a row that retracts may also have a pane. */
  public static Feed withAddedFields(Feed feed) {
    List<String> more =
        feed.panes() == Feed.Panes.SINGLE ? List.of(ID) : List.of(ID, REVISION, PANE);
    return feed.withFields(Layout.of(feed.fields()).plus(more).names());
  }

  /** The row of {@code result}. A field of its own that has an added field's name is replaced. */
  public Row of(Event<Result> result) {
    Row row = result.value().row();
    if (!row.layout().equals(given)) {
      given = row.layout();
      extended = given.plus(added);
    }
    boolean retracts = result.value().change() == Result.Change.RETRACT;
    Layout layout = retracts ? extended.plus(List.of(PANE)) : extended;
    @Nullable Object[] values = row.copyValues(layout.size());
    values[layout.indexOf(ID)] = feed.ids().of(result.position());
    if (feed.panes() != Feed.Panes.SINGLE) {
      values[layout.indexOf(REVISION)] = BigDecimal.valueOf(result.value().revision());
    }
    if (retracts) {
      values[layout.indexOf(PANE)] = "retract";
    }
    return Row.of(layout, values);
  }
}
