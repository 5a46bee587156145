package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.REVISION;

import dev.mullion.sink.Feed;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which stored rows a result may replace or delete, as SQL conditions on the row {@code kept}.
 *
 * <p>Revisions order the panes of one run only, so another run's row gives way whatever its
 * revision. A partial row gives way to any whole one, and a whole row never to a partial one.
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

  /** The rows that give way to a result whose revision is the SQL {@code revision}. */
  String givesWayTo(boolean partial, String revision) {
    String older =
        feed.panes() == Feed.Panes.SINGLE
            ? "TRUE"
            : "(coalesce(kept.%s, 0) <= %s OR %s)"
                .formatted(table.column(REVISION), revision, isOfAnotherRun());
    return "(%s %s %s)".formatted(isPartial(), partial ? "AND" : "OR", older);
  }

  private String isOfAnotherRun() {
    if (table.has(ResultTable.RUN)) {
      return "kept.%s IS DISTINCT FROM '%s'".formatted(table.column(ResultTable.RUN), run.id());
    }
    return run.writtenBefore() == null ? "FALSE" : run.writtenBefore();
  }
}
