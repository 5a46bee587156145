package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.ID;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.jdbc.Catalog.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives new ids to the rows that a table got while ids were made of origins alone. Other events may
 * share such an id, so a stored row is taken over only by a result that has the same values.
 */
record FormerIds(Sql sql, ResultTable table, Feed feed) {
  /** A row with its present id, and the id that it had. */
  record Move(String formerId, Row row) {}

  /** Renames, so that what the user keeps in columns of their own stays with the row. */
  void takeOver(List<Move> moves) throws SQLException {
    if (moves.isEmpty()) {
      return;
    }
    String id = table.column(ID);
    Set<String> stored =
        new HashSet<>(
            sql.query(
                "SELECT %1$s FROM %2$s WHERE %1$s IN (%3$s)"
                    .formatted(
                        id,
                        table.quoted(),
                        String.join(", ", Collections.nCopies(moves.size(), "?"))),
                moves.stream().map(Move::formerId).toList(),
                row -> row.getString(1)));
    for (List<Move> alike :
        moves.stream()
            .filter(move -> stored.contains(move.formerId()))
            .collect(groupingBy(move -> move.row().layout()))
            .values()) {
      takeOverAlike(alike, alike.get(0).row().layout());
    }
  }

  private void takeOverAlike(List<Move> moves, Layout layout) throws SQLException {
    Map<String, Integer> sources = table.sourcesIn(layout);
    // Where rows differ in their fields, a value that this one lacks shows another event.
    List<Column> compared =
        table.columns().stream()
            .filter(column -> !ResultTable.isOwn(column.name()))
            .filter(
                column ->
                    sources.containsKey(Sql.quote(column.name()))
                        || (feed.moreFields() && !column.filledIn()))
            .toList();
    if (compared.isEmpty()) {
      return;
    }
    List<List<@Nullable Object>> parameters = new ArrayList<>();
    for (Move move : moves) {
      List<@Nullable Object> values = new ArrayList<>();
      values.add(requireNonNull(move.row().get(ID)));
      values.add(move.formerId());
      for (Column column : compared) {
        Integer source = sources.get(Sql.quote(column.name()));
        values.add(source == null ? null : move.row().get(source));
      }
      parameters.add(values);
    }
    SqlDialect dialect = sql.dialect();
    String same =
        "%s = ? AND (%s) IS NOT DISTINCT FROM (%s)"
            .formatted(
                table.column(ID),
                compared.stream()
                    .map(column -> dialect.comparable(Sql.quote(column.name()), column.type()))
                    .collect(joining(", ")),
                compared.stream()
                    .map(column -> dialect.comparable("?", column.type()))
                    .collect(joining(", ")));
    sql.execute(
        "DELETE FROM %1$s WHERE EXISTS (SELECT 1 FROM %1$s WHERE %2$s = ?) AND %3$s"
            .formatted(table.quoted(), table.column(ID), same),
        parameters);
    sql.execute(
        "UPDATE %s SET %s = ? WHERE %s".formatted(table.quoted(), table.column(ID), same),
        parameters);
  }
}
