package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.ID;
import static dev.mullion.sink.deliver.IdentifiedRows.REVISION;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.sink.Feed;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.sink.jdbc.Catalog.Column;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table's columns. Rows have no declared types, so a missing column is added when its first value
 * shows the type. Columns that exist are used as they are.
 */
final class ResultTable {
  static final String SESSION_KEY = "result_key";
  static final String SESSION_START = "result_start";
  static final String SESSION_END = "result_end";

  /** The run that wrote a row, where there are panes. */
  static final String RUN = "result_run";

  /** True in a partial row. Unlike {@code partial}, no field of a job's can set it. */
  static final String PARTIAL = "result_partial";

  private final Sql sql;
  private final Catalog catalog;
  private final Catalog.Entry entry;
  private List<Column> columns = List.of();
  private Layout names = Layout.of();

  private ResultTable(Sql sql, Catalog catalog, Catalog.Entry entry) {
    this.sql = sql;
    this.catalog = catalog;
    this.entry = entry;
  }

  /** Creates the table if need be, with the columns whose types are known from the job alone. */
  static ResultTable open(Sql sql, List<String> name, Feed feed)
      throws SQLException, DeliveryException, RefusedRowsException {
    Catalog catalog = sql.dialect().catalog(sql);
    Catalog.Entry sought = catalog.find(name);
    // Only if it is missing, since creating needs a right that a user who only writes may lack.
    if (catalog.columns(sought).isEmpty()) {
      sql.transaction(
          true,
          () -> {
            catalog.lock(sought);
            sql.execute(
                "CREATE TABLE IF NOT EXISTS %s (%s text PRIMARY KEY)".formatted(sought.sql(), ID));
          });
    }
    ResultTable table = new ResultTable(sql, catalog, catalog.find(name));
    // A login that may not read the table should learn that at launch.
    sql.execute("SELECT * FROM " + table.quoted() + " LIMIT 0");
    table.refresh();
    Map<String, String> types = table.missingFor(feed);
    if (!types.isEmpty()) {
      sql.transaction(true, () -> table.add(types));
    }
    return table;
  }

  private Map<String, String> missingFor(Feed feed) {
    Map<String, String> types = new LinkedHashMap<>();
    types.put(ID, "text");
    // Keys compare by their text, so 7 may be followed by "a7".
    feed.keyFields().forEach(key -> types.put(key, "text"));
    if (feed.panes() != Feed.Panes.SINGLE) {
      types.put(REVISION, "bigint");
      if (mayAlter()) {
        types.put(RUN, "text");
      }
    }
    if (feed.sessions()) {
      types.put(SESSION_KEY, "text");
      types.put(SESSION_START, "bigint");
      types.put(SESSION_END, "bigint");
    }
    types.keySet().removeIf(this::has);
    return types;
  }

  /** Reads the columns again: another worker or the user may have changed them. */
  void refresh() throws SQLException, DeliveryException {
    columns = catalog.columns(entry);
    if (columns.isEmpty()) {
      throw DeliveryException.passing("it has been dropped or renamed");
    }
    names = Layout.of(columns.stream().map(Column::name).toList());
  }

  /** The name, for SQL. */
  String quoted() {
    return entry.sql();
  }

  boolean mayAlter() {
    return entry.mayAlter();
  }

  List<String> namesakes() {
    return entry.namesakes();
  }

  /** See {@link Catalog#writtenBeforeNow}. */
  Optional<String> writtenBeforeNow() throws SQLException {
    return catalog.writtenBeforeNow(entry);
  }

  List<Column> columns() {
    return columns;
  }

  boolean hasRows() throws SQLException {
    return !sql.query("SELECT 1 FROM " + quoted() + " LIMIT 1", List.of(), row -> true).isEmpty();
  }

  boolean has(String field) {
    return names.indexOf(field) != Layout.ABSENT;
  }

  /** The column for {@code field}, whatever its letter case, for SQL. */
  String column(String field) {
    return Sql.quote(has(field) ? names.name(names.indexOf(field)) : field);
  }

  /**
   * Each column that rows of {@code layout} fill, for SQL, with the place of its field. A field
   * without a column has had only nulls. Of two that differ only in case, one is kept.
   */
  Map<String, Integer> sourcesIn(Layout layout) {
    Map<String, Integer> sources = new LinkedHashMap<>();
    for (int i = 0; i < layout.size(); i++) {
      if (has(layout.name(i))) {
        sources.putIfAbsent(column(layout.name(i)), i);
      }
    }
    return sources;
  }

  /** Whether the sink itself fills the column of this name. */
  static boolean isOwn(String column) {
    return Set.of(ID, REVISION, RUN, PARTIAL, SESSION_KEY, SESSION_START, SESSION_END)
        .contains(Layout.fold(column));
  }

  /**
   * Adds the columns that {@code rows} have values for. Call it first in the transaction that
   * writes them, so that a row that is refused leaves no columns behind.
   */
  void widenFor(Collection<Row> rows) throws SQLException, DeliveryException, RefusedRowsException {
    Map<String, String> types = new LinkedHashMap<>();
    for (Row row : rows) {
      for (int i = 0; i < row.layout().size(); i++) {
        Object value = row.get(i);
        if (value != null && !has(row.layout().name(i))) {
          types.putIfAbsent(row.layout().name(i), sql.dialect().columnType(value));
        }
      }
    }
    if (!types.isEmpty()) {
      add(types);
    }
  }

  private void add(Map<String, String> wanted)
      throws SQLException, DeliveryException, RefusedRowsException {
    catalog.lock(entry);
    refresh();
    Map<String, String> types = new LinkedHashMap<>(wanted);
    Set<String> folded = new HashSet<>();
    types.keySet().removeIf(field -> has(field) || !folded.add(Layout.fold(field)));
    refuseImpossible(types.keySet());
    for (Map.Entry<String, String> type : types.entrySet()) {
      sql.execute(
          "ALTER TABLE %s ADD COLUMN %s %s"
              .formatted(quoted(), Sql.quote(type.getKey()), type.getValue()));
    }
    refresh();
    for (String field : types.keySet()) {
      if (!has(field)) {
        throw noColumn(field, "the database spells that name another way; rename it with set");
      }
    }
    if (types.containsKey(SESSION_END) && has(SESSION_KEY)) {
      catalog.index(entry, column(SESSION_KEY) + ", " + column(SESSION_END));
    }
  }

  private void refuseImpossible(Set<String> fields) throws RefusedRowsException {
    for (String field : fields) {
      Optional<String> objection = catalog.objectionTo(field);
      if (objection.isPresent()) {
        throw noColumn(field, objection.get() + "; rename it with set, or drop it with select");
      }
      if (!mayAlter()) {
        throw noColumn(field, "this login may not alter the table; add the column yourself");
      }
    }
    if (columns.size() + fields.size() > catalog.mostColumns()) {
      throw new RefusedRowsException(
          Refusal.ofContent(
              "it needs %d more columns, and a table has at most %d; choose fields with select"
                  .formatted(fields.size(), catalog.mostColumns())));
    }
  }

  private static RefusedRowsException noColumn(String field, String why) {
    return new RefusedRowsException(
        Refusal.ofContent("there is no column for " + Values.describe(field) + ", since " + why));
  }
}
