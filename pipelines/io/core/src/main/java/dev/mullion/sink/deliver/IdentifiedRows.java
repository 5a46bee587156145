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
 * are panes or the row corrects one from before a crash, {@code revision}, even if a step dropped
 * that. For one thread.
 */
public final class IdentifiedRows {
  public static final String ID = "result_id";
  public static final String REVISION = "revision";
  private static final String PANE = "pane";

  /**
   * For a correction of a row that has no panes, and a field named {@link #REVISION} of its own.
   */
  private static final String OTHER_REVISION = "result_revision";

  private final Feed feed;
  private final List<String> added;
  private Layout given = Layout.of();
  private Layout extended;

  public IdentifiedRows(Feed feed) {
    this.feed = feed;
    this.added = feed.panes() == Feed.Panes.SINGLE ? List.of(ID) : List.of(ID, REVISION);
    this.extended = given.plus(added);
  }

  /** The feed as it is after this class, in which any row may be a correction or a retraction. */
  public static Feed withAddedFields(Feed feed) {
    Layout own = Layout.of(feed.fields());
    return feed.withFields(own.plus(List.of(ID, revisionField(feed, own), PANE)).names());
  }

  /** The row of {@code result}. A field of its own that has an added field's name is replaced. */
  public Row of(Event<Result> result) {
    Row row = result.value().row();
    if (!row.layout().equals(given)) {
      given = row.layout();
      extended = given.plus(added);
    }
    boolean retracts = result.value().change() == Result.Change.RETRACT;
    boolean corrects = feed.panes() == Feed.Panes.SINGLE && result.value().revision() > 0;
    Layout layout = corrects ? extended.plus(List.of(revisionField(feed, given))) : extended;
    if (retracts) {
      layout = layout.plus(List.of(PANE));
    }
    @Nullable Object[] values = row.copyValues(layout.size());
    values[layout.indexOf(ID)] = feed.ids().of(result.position());
    if (feed.panes() != Feed.Panes.SINGLE || corrects) {
      values[layout.indexOf(revisionField(feed, given))] =
          BigDecimal.valueOf(result.value().revision());
    }
    if (retracts) {
      values[layout.indexOf(PANE)] = "retract";
    }
    return Row.of(layout, values);
  }

  private static String revisionField(Feed feed, Layout own) {
    boolean taken = feed.panes() == Feed.Panes.SINGLE && own.indexOf(REVISION) != Layout.ABSENT;
    return taken ? OTHER_REVISION : REVISION;
  }
}
