package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.REVISION;

import dev.mullion.sink.Feed;
import dev.mullion.sink.deliver.IdentifiedRows;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which stored rows a result may replace or delete, as SQL conditions on the row {@code kept}.
 *
 * <p>Revisions order the panes of one run only, so another run's row gives way whatever its
 * revision. A partial row gives way to any whole one, and a whole row never to a partial one.
 *
 * <p>With a {@link RowKey} other results compete too. Of two whole or two partial ones the later in
 * event time wins, then that of the later run, and then the later in event order.
 */
record Precedence(ResultTable table, Feed feed, Run run) {
  /** The field that a partial row has, unless it has its own of that name. */
  static final String PARTIAL_FIELD = "partial";

  /**
   * One launch of a job, with the restarts that its runner makes.
   *
   * @param id is random, since the clocks of the machines that launch a job may differ
   * @param writtenBefore tells earlier runs' rows in a table that cannot hold the id
   * @param foundRows whether the table may have had rows at the launch
   */
  record Run(String id, @Nullable String writtenBefore, boolean foundRows)
      implements Serializable {}

  /**
   * The column that is true in the stored rows that are partial. A table that cannot be given one
   * may use {@code partial}, if none of the job's own fields could be written to that.
   */
  Optional<String> mark() {
    if (table.has(ResultTable.PARTIAL)) {
      return Optional.of(ResultTable.PARTIAL);
    }
    return !table.mayAlter() && table.has(PARTIAL_FIELD) && !feed.mayHave(PARTIAL_FIELD)
        ? Optional.of(PARTIAL_FIELD)
        : Optional.empty();
  }

  String isPartial() {
    return mark().map(mark -> "kept." + table.column(mark) + " IS TRUE").orElse("FALSE");
  }

  /** The rows that give way to a pane with their id, whose revision is the SQL {@code revision}. */
  String givesWayTo(boolean partial, String revision) {
    return marksFirst(partial, isOlderPane(revision));
  }

  /** The rows that give way to the row {@code excluded}, which has their identity. */
  String givesWayToNewRow(boolean partial, SqlDialect dialect) {
    String olderPane = isOlderPane("excluded." + table.column(REVISION));
    if (!table.key().isSet()) {
      return marksFirst(partial, olderPane);
    }
    String order = table.column(RowKey.ORDER);
    return marksFirst(
        partial,
        """
  CASE WHEN kept.%1$s = excluded.%1$s THEN %2$s
   WHEN kept.%3$s <> excluded.%3$s THEN kept.%3$s < excluded.%3$s
   ELSE %4$s OR %5$s <= excluded.%6$s END"""
            .formatted(
                table.column(IdentifiedRows.ID),
                olderPane,
                table.column(RowKey.TIME),
                isOfAnotherRun(),
                dialect.inByteOrder("kept." + order),
                order));
  }

  private String marksFirst(boolean partial, String older) {
    return "(%s %s %s)".formatted(isPartial(), partial ? "AND" : "OR", older);
  }

  private String isOlderPane(String revision) {
    return feed.panes() == Feed.Panes.SINGLE
        ? "TRUE"
        : "(coalesce(kept.%s, 0) <= %s OR %s)"
            .formatted(table.column(REVISION), revision, isOfAnotherRun());
  }

  private String isOfAnotherRun() {
    if (table.has(ResultTable.RUN)) {
      return "kept.%s IS DISTINCT FROM '%s'".formatted(table.column(ResultTable.RUN), run.id());
    }
    return run.writtenBefore() == null ? "FALSE" : run.writtenBefore();
  }
}
