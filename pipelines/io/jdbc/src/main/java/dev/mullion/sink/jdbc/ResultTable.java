package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.ID;
import static dev.mullion.sink.deliver.IdentifiedRows.REVISION;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import dev.mullion.sink.Feed;
import dev.mullion.sink.TypedRows;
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
import java.util.stream.Collectors;

/**
 * A table's columns. A missing column is added when its first value shows the type. Columns that
 * exist are used as they are.
 */
final class ResultTable {
  static final String SESSION_KEY = "result_key";
  static final String SESSION_START = "result_start";
  static final String SESSION_END = "result_end";

  /** The run that wrote a row, where there are panes or a key. */
  static final String RUN = "result_run";

  /** True in a partial row. Unlike {@code partial}, no field of a job's can set it. */
  static final String PARTIAL = "result_partial";

  private final Sql sql;
  private final Catalog catalog;
  private final Catalog.Entry entry;
  private final RowKey key;
  private List<Column> columns = List.of();
  private Layout names = Layout.of();

  private ResultTable(Sql sql, Catalog catalog, Catalog.Entry entry, RowKey key) {
    this.key = key;
    this.sql = sql;
    this.catalog = catalog;
    this.entry = entry;
  }

  /** Creates the table if need be, with the columns whose types are known from the job alone. */
  static ResultTable open(Sql sql, List<String> name, RowKey key, Feed feed)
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
                "CREATE TABLE IF NOT EXISTS %s (%s)"
                    .formatted(sought.sql(), primaryKey(sql, key, feed)));
          });
    }
    ResultTable table = new ResultTable(sql, catalog, catalog.find(name), key);
    // A login that may not read the table should learn that at launch.
    sql.execute("SELECT * FROM " + table.quoted() + " LIMIT 0");
    table.refresh();
    if (key.isSet()) {
      table.requireUniqueKey();
    }
    Map<String, String> types = table.missingFor(feed);
    if (!types.isEmpty()) {
      sql.transaction(true, () -> table.add(types));
    }
    return table;
  }

  private static String primaryKey(Sql sql, RowKey key, Feed feed) {
    if (!key.isSet()) {
      return ID + " text PRIMARY KEY";
    }
    return "%s, PRIMARY KEY (%s)"
        .formatted(
            key.fields().stream()
                .map(field -> Sql.quote(field) + " " + keyType(sql, feed, field))
                .collect(Collectors.joining(", ")),
            key.fields().stream().map(Sql::quote).collect(Collectors.joining(", ")));
  }

  private static String keyType(Sql sql, Feed feed, String field) {
    return sql.dialect().keyType(TypedRows.valueType(feed.typeOf(field)));
  }

  /** Before the table is changed at all. The database knows best which of its indexes can serve. */
  private void requireUniqueKey() throws SQLException, DeliveryException {
    try {
      sql.execute(
          "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %1$s WHERE FALSE ON CONFLICT (%2$s) DO NOTHING"
              .formatted(quoted(), identity()));
    } catch (SQLException e) {
      if (sql.dialect().faultOf(e) == SqlDialect.Fault.PASSING) {
        throw e;
      }
      throw DeliveryException.refused(
          "key needs a table that is unique on (%s) and that this login may write (%s); name a new table, or add a unique index"
              .formatted(
                  String.join(", ", key.fields()),
                  String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
    }
  }

  RowKey key() {
    return key;
  }

  /** The columns that identify a row, for SQL. */
  String identity() {
    return key.isSet()
        ? key.fields().stream().map(this::column).collect(Collectors.joining(", "))
        : column(ID);
  }

  /**
   * Makes times of the sources' time fields, for the columns that hold instants or are yet to be
   * added. A column of text keeps getting them as they were written.
   */
  TypedRows typedRows(Feed feed) {
    return TypedRows.of(
        feed,
        feed.types().keySet().stream()
            .filter(field -> TypedRows.valueType(feed.typeOf(field)) == ValueType.TIME)
            .filter(
                field ->
                    has(field)
                        ? SqlDialect.holdsInstants(columns.get(names.indexOf(field)).type())
                        : !field.contains("."))
            .toList());
  }

  private Map<String, String> missingFor(Feed feed) {
    Map<String, String> types = new LinkedHashMap<>();
    types.put(ID, "text");
    feed.keyFields().forEach(field -> types.put(field, keyType(sql, feed, field)));
    if (key.isSet()) {
      types.put(RowKey.TIME, "bigint");
      types.put(RowKey.ORDER, "text");
      types.put(RUN, "text");
    }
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
    return Set.of(
            ID,
            REVISION,
            RUN,
            PARTIAL,
            SESSION_KEY,
            SESSION_START,
            SESSION_END,
            RowKey.TIME,
            RowKey.ORDER)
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
    if (key.isSet() && types.containsKey(REVISION)) {
      // A pane finds those before it by its id.
      catalog.index(entry, column(ID));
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
