package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.ID;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultIds.Session;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.CutRows;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns results into statements. Applying a batch twice changes nothing. */
final class Changes {
  private static final Comparator<Event<Result>> RANK =
      Comparator.<Event<Result>, Boolean>comparing(result -> !result.value().partial())
          .thenComparingLong(result -> result.value().revision());

  private final Sql sql;
  private final ResultTable table;
  private final Feed feed;
  private final Precedence precedence;
  private final IdentifiedRows identified;
  private final PaddedIds paddedIds;
  private TypedRows typed;

  Changes(Sql sql, Precedence precedence) {
    this.sql = sql;
    this.table = precedence.table();
    this.feed = precedence.feed();
    this.precedence = precedence;
    this.identified = new IdentifiedRows(feed);
    this.typed = table.typedRows(feed);
    this.paddedIds = new PaddedIds(sql, precedence);
  }

  /** Call it at the start of a transaction. */
  void apply(List<Event<Result>> batch)
      throws SQLException, DeliveryException, RefusedRowsException {
    typed = table.typedRows(feed);
    Map<String, Event<Result>> newest = new LinkedHashMap<>();
    for (Event<Result> result : batch) {
      newest.merge(
          idOf(result), result, (old, next) -> BinaryOperator.maxBy(RANK).apply(next, old));
    }
    List<Event<Result>> whole = new ArrayList<>();
    List<Event<Result>> partial = new ArrayList<>();
    newest.values().forEach(result -> (result.value().partial() ? partial : whole).add(result));
    List<Row> wholeRows = new ArrayList<>();
    List<FormerIds.Move> moves = new ArrayList<>();
    List<PaddedIds.Move> padded = new ArrayList<>();
    for (Map.Entry<String, Event<Result>> entry : newest.entrySet()) {
      Event<Result> result = entry.getValue();
      if (result.value().change() != Result.Change.PUT) {
        continue;
      }
      paddedIds.noteWritten(entry.getKey());
      String formerId = table.key().isSet() ? null : feed.ids().formerOf(result.position());
      if (formerId != null && PaddedIds.differOnlyInPadding(formerId, entry.getKey())) {
        padded.add(new PaddedIds.Move(formerId, entry.getKey(), result.value().row()));
        formerId = null;
      }
      if (!result.value().partial()) {
        Row row = rowOf(result);
        wholeRows.add(row);
        if (formerId != null) {
          moves.add(new FormerIds.Move(formerId, row));
        }
      }
    }
    List<Row> all = new ArrayList<>(wholeRows);
    all.addAll(rowsOf(partial));
    table.widenFor(all);

    new FormerIds(sql, table, feed).takeOver(moves);
    paddedIds.takeOver(padded);
    remove(whole, false);
    upsert(wholeRows, false);
    remove(partial, true);
    upsert(rowsOf(notWithinWholeSessions(partial)), true);
  }

  /** Deletes the earlier panes of {@code result}. */
  void withdraw(Event<Result> result) throws SQLException {
    Result pane = result.value();
    Result drop = new Result(pane.row(), pane.revision(), Result.Change.DROP, pane.partial());
    remove(List.of(result.withValue(drop)), pane.partial());
  }

  private List<Row> rowsOf(Collection<Event<Result>> results) throws RefusedRowsException {
    List<Row> rows = new ArrayList<>();
    for (Event<Result> result : results) {
      if (result.value().change() == Result.Change.PUT) {
        rows.add(rowOf(result));
      }
    }
    return rows;
  }

  private Row rowOf(Event<Result> given) throws RefusedRowsException {
    // Without panes a table has no revisions, and a correction replaces the row by coming later.
    Result value = given.value();
    Event<Result> result =
        hasPanes()
            ? given
            : given.withValue(new Result(value.row(), 0, value.change(), value.partial()));
    Row row = typed.apply(identified.of(result));
    if (table.key().isSet()) {
      row = table.key().stamped(row, result);
    }
    if (feed.sessions()) {
      Session session = feed.ids().sessionOf(result.position());
      row = with(row, ResultTable.SESSION_KEY, session.key());
      row = with(row, ResultTable.SESSION_START, number(session.start()));
      row = with(row, ResultTable.SESSION_END, number(session.end()));
    }
    if ((hasPanes() || table.key().isSet()) && table.has(ResultTable.RUN)) {
      row = with(row, ResultTable.RUN, precedence.run().id());
    }
    if (feed.reports() && !canHold(CutRows.MARK)) {
      // The text that was cut says so too.
      row = without(row, CutRows.MARK);
    }
    return result.value().partial() ? marked(row) : without(row, ResultTable.PARTIAL);
  }

  private Row marked(Row row) throws RefusedRowsException {
    Optional<String> mark = table.mayAlter() ? Optional.of(ResultTable.PARTIAL) : precedence.mark();
    if (mark.isEmpty()) {
      throw new RefusedRowsException(
          new Refusal(
              "it is partial, and without a mark it would pass for whole; this login may not alter"
                  + " the table, so add the column "
                  + ResultTable.PARTIAL
                  + " boolean yourself",
              true));
    }
    boolean hasOwn = row.layout().indexOf(ResultTable.PARTIAL) != Layout.ABSENT;
    Row shown =
        hasOwn || canHold(Precedence.PARTIAL_FIELD) ? row : without(row, Precedence.PARTIAL_FIELD);
    return with(shown, mark.get(), true);
  }

  private void remove(List<Event<Result>> results, boolean partial) throws SQLException {
    List<List<Object>> ids = new ArrayList<>();
    List<List<Object>> sessions = new ArrayList<>();
    for (Event<Result> result : results) {
      Result.Change change = result.value().change();
      // A correction after a crash may have another key than the row that it corrects.
      boolean mayMove = table.key().isSet() && !hasPanes() && result.value().revision() > 0;
      if (change != Result.Change.PUT || mayMove) {
        String id = idOf(result);
        ids.add(hasPanes() ? List.of(id, number(result.value().revision())) : List.of(id));
      }
      if (feed.sessions() && change != Result.Change.RETRACT) {
        Session session = feed.ids().sessionOf(result.position());
        sessions.add(
            List.of(
                session.key(),
                number(session.start()),
                number(session.end()),
                idOf(result),
                number(session.start()),
                number(session.end()),
                number(result.value().revision())));
      }
    }
    // A key's sessions do not overlap, so a row that overlaps a newer one is left from an earlier
    // run. One that this run has grown from it stays, since a paused worker may write an old pane.
    sql.execute(
        "DELETE FROM %s AS kept WHERE %s = ? AND %s > ? AND %s < ? AND %s <> ? AND %s AND (%s > ? OR %s < ? OR %s)"
            .formatted(
                table.quoted(),
                table.column(ResultTable.SESSION_KEY),
                table.column(ResultTable.SESSION_END),
                table.column(ResultTable.SESSION_START),
                table.column(ID),
                partial ? precedence.isPartial() : "TRUE",
                table.column(ResultTable.SESSION_START),
                table.column(ResultTable.SESSION_END),
                precedence.givesWayTo(partial, "CAST(? AS bigint)")),
        sessions);
    sql.execute(
        "DELETE FROM %s AS kept WHERE %s = ? AND %s"
            .formatted(
                table.quoted(),
                table.column(ID),
                precedence.givesWayTo(partial, "CAST(? AS bigint)")),
        ids);
  }

  /** The rest of a session that is stored whole would count its events twice. */
  private List<Event<Result>> notWithinWholeSessions(List<Event<Result>> partial)
      throws SQLException {
    if (!feed.sessions()) {
      return partial;
    }
    String around =
        "SELECT 1 FROM %s AS kept WHERE %s = ? AND %s <= ? AND %s >= ? AND NOT (%s)"
            .formatted(
                table.quoted(),
                table.column(ResultTable.SESSION_KEY),
                table.column(ResultTable.SESSION_START),
                table.column(ResultTable.SESSION_END),
                precedence.isPartial());
    List<Event<Result>> apart = new ArrayList<>();
    for (Event<Result> result : partial) {
      Session session = feed.ids().sessionOf(result.position());
      List<Object> bounds = List.of(session.key(), number(session.start()), number(session.end()));
      if (sql.query(around, bounds, row -> true).isEmpty()) {
        apart.add(result);
      }
    }
    return apart;
  }

  /** A pane may have another key than the one before it, as when the key is a rank. */
  private void removeUnderFormerKeys(List<Row> rows, boolean partial) throws SQLException {
    RowKey key = table.key();
    sql.execute(
        "DELETE FROM %s AS kept WHERE %s = ? AND %s AND (%s)"
            .formatted(
                table.quoted(),
                table.column(ID),
                precedence.givesWayTo(partial, "CAST(? AS bigint)"),
                key.fields().stream()
                    .map(field -> table.column(field) + " <> ?")
                    .collect(Collectors.joining(" OR "))),
        rows.stream()
            .map(
                row ->
                    Stream.concat(
                            Stream.of(row.get(ID), row.get(IdentifiedRows.REVISION)),
                            key.valuesOf(row).stream())
                        .toList())
            .toList());
  }

  private void upsert(List<Row> given, boolean partial) throws SQLException {
    if (table.key().isSet() && hasPanes()) {
      removeUnderFormerKeys(given, partial);
    }
    List<Row> rows = table.key().isSet() ? table.key().latestOf(given) : given;
    for (List<Row> alike :
        rows.stream().collect(groupingBy(Row::layout, LinkedHashMap::new, toList())).values()) {
      Map<String, Integer> sources = table.sourcesIn(alike.get(0).layout());
      sql.execute(
          "INSERT INTO %s AS kept (%s) VALUES (%s) ON CONFLICT (%s) DO UPDATE SET %s WHERE %s"
              .formatted(
                  table.quoted(),
                  String.join(", ", sources.keySet()),
                  String.join(", ", Collections.nCopies(sources.size(), "?")),
                  table.identity(),
                  assignments(sources.keySet()),
                  precedence.givesWayToNewRow(partial, sql.dialect())),
          alike.stream().map(row -> sources.values().stream().map(row::get).toList()).toList());
    }
  }

  /** A row that does not set the marks clears those of a partial row, to their defaults. */
  private String assignments(Collection<String> columns) {
    List<String> all = new ArrayList<>();
    columns.forEach(column -> all.add(column + " = excluded." + column));
    table.columns().stream()
        .filter(column -> !column.filledIn() && mayBeLeftOver(column.name()))
        .map(column -> Sql.quote(column.name()))
        .filter(column -> !columns.contains(column))
        .forEach(column -> all.add(column + " = NULL"));
    for (String mark : List.of(ResultTable.PARTIAL, Precedence.PARTIAL_FIELD)) {
      if (table.has(mark)
          && !columns.contains(table.column(mark))
          && precedence.mark().isPresent()) {
        all.add(
            "%1$s = CASE WHEN %2$s THEN excluded.%1$s ELSE kept.%1$s END"
                .formatted(table.column(mark), precedence.isPartial()));
      }
    }
    return String.join(", ", all);
  }

  /**
   * Whether the row before may have had this field though the new one lacks it. Under a key it was
   * another result, and an early pane may have had an aggregate that has since been removed.
   */
  private boolean mayBeLeftOver(String column) {
    return (table.key().isSet() && isOfTheRows(column))
        || (feed.hadFormerly(column) && !ResultTable.isOwn(column));
  }

  private boolean isOfTheRows(String column) {
    boolean isMark =
        Layout.fold(column).equals(Precedence.PARTIAL_FIELD) && precedence.mark().isPresent();
    return feed.mayHave(column) && !ResultTable.isOwn(column) && !isMark;
  }

  private String idOf(Event<Result> result) {
    return feed.ids().of(result.position());
  }

  private boolean hasPanes() {
    return feed.panes() != Feed.Panes.SINGLE;
  }

  private boolean canHold(String field) {
    return table.mayAlter() || table.has(field);
  }

  private static Row with(Row row, String field, Object value) {
    Layout layout = row.layout().plus(List.of(field));
    @Nullable Object[] values = row.copyValues(layout.size());
    values[layout.indexOf(field)] = value;
    return Row.of(layout, values);
  }

  private static Row without(Row row, String field) {
    if (row.layout().indexOf(field) == Layout.ABSENT) {
      return row;
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(row.toMap());
    fields.keySet().removeIf(name -> Layout.fold(name).equals(field));
    return Row.fromMap(fields);
  }

  private static BigDecimal number(long value) {
    return BigDecimal.valueOf(value);
  }
}
