package dev.mullion.sink.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.mullion.sink.deliver.DeliveryException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * PostgreSQL's tables. It folds a name without quotes to lower case and keeps a quoted one, so a
 * job's name may mean either. The exact spelling wins, and then the folded one.
 */
record PostgresCatalog(Sql sql) implements Catalog {
  private static final int LONGEST_NAME_BYTES = 63;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private static final String TABLES =
      """
      SELECT relname, nspname, relkind IN ('r', 'p') AND pg_has_role(relowner, 'USAGE'),
        relkind IN ('r', 'p') AND has_table_privilege(c.oid, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'f') AND lower(relname) = lower(CAST(? AS name)) AND
      """;

  @Override
  public Entry find(List<String> name) throws SQLException, DeliveryException {
    String table = name.get(name.size() - 1);
    String schema = name.size() == 1 ? null : schema(name.get(0));
    List<Entry> found =
        sql.query(
            TABLES + (schema == null ? "pg_table_is_visible(c.oid)" : "nspname = ?"),
            schema == null ? List.of(table) : List.of(table, schema),
            row ->
                new Entry(
                    row.getString(1),
                    Sql.quote(row.getString(2)) + "." + Sql.quote(row.getString(1)),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    List.of()));
    if (found.isEmpty()) {
      String prefix = schema == null ? "" : Sql.quote(schema) + ".";
      return new Entry(table, prefix + Sql.quote(table), true, true, List.of());
    }
    Entry chosen = found.get(choose(table, found.stream().map(Entry::name).toList()));
    return new Entry(
        chosen.name(),
        chosen.sql(),
        chosen.mayAlter(),
        chosen.hasVersions(),
        found.stream().filter(other -> !other.equals(chosen)).map(Entry::sql).toList());
  }

  private String schema(String name) throws SQLException, DeliveryException {
    List<String> found =
        sql.query(
            "SELECT nspname FROM pg_namespace WHERE lower(nspname) = lower(CAST(? AS name))",
            List.of(name),
            row -> row.getString(1));
    return found.isEmpty() ? name : found.get(choose(name, found));
  }

  private static int choose(String name, List<String> spellings) throws DeliveryException {
    int exact = spellings.size() == 1 ? 0 : spellings.indexOf(name);
    int chosen = exact >= 0 ? exact : spellings.indexOf(name.toLowerCase(Locale.ROOT));
    if (chosen < 0) {
      throw DeliveryException.refused(
          "\"%s\" could mean %s; spell it as one of them"
              .formatted(
                  name, spellings.stream().sorted().map(Sql::quote).collect(joining(" or "))));
    }
    return chosen;
  }

  @Override
  public List<Column> columns(Entry table) throws SQLException {
    return sql.query(
        """
        SELECT attname, format_type(atttypid, atttypmod), attnotnull, atthasdef OR attidentity <> ''
        FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
        """,
        List.of(table.sql()),
        Column::of);
  }

  @Override
  public void lock(Entry table) throws SQLException {
    sql.query("SELECT pg_advisory_xact_lock(hashtext(?))", List.of(table.sql()), row -> true);
  }

  @Override
  public void index(Entry table, String columns) throws SQLException {
    sql.execute("CREATE INDEX ON %s (%s)".formatted(table.sql(), columns));
  }

  @Override
  public int mostColumns() {
    return 1_600;
  }

  @Override
  public Optional<String> objectionTo(String name) {
    if (name.isEmpty() || name.contains("\0")) {
      return Optional.of("a column's name cannot be empty or hold U+0000");
    }
    if (name.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
      return Optional.of("a column's name has at most " + LONGEST_NAME_BYTES + " bytes");
    }
    return SYSTEM_COLUMNS.contains(name)
        ? Optional.of("PostgreSQL keeps that name for a column of its own")
        : Optional.empty();
  }

  /**
   * A row keeps, in {@code xmin}, the low 32 bits of the number of the transaction that wrote it.
   */
  @Override
  public Optional<String> writtenBeforeNow(Entry table) throws SQLException {
    if (!table.hasVersions()) {
      return Optional.empty();
    }
    long now =
        sql.query("SELECT txid_current() % 4294967296", List.of(), row -> row.getLong(1)).get(0);
    return Optional.of("age(kept.xmin) > age(CAST('" + now + "' AS xid))");
  }
}
