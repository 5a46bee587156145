package dev.mullion.sink.jdbc;

import dev.mullion.sink.jdbc.Catalog.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** SQLite's tables. It ignores letter case itself, and whoever may write a table may alter it. */
record SqliteCatalog(Sql sql) implements Catalog {
  @Override
  public Entry find(List<String> name) {
    return new Entry(name.get(0), Sql.quote(name.get(0)), true, false, List.of());
  }

  @Override
  public List<Column> columns(Entry table) throws SQLException {
    return sql.query(
        "SELECT name, type, \"notnull\", dflt_value IS NOT NULL OR hidden > 0"
            + " FROM pragma_table_xinfo(?)",
        List.of(table.name()),
        Column::of);
  }

  /** The transaction holds the whole file already. */
  @Override
  public void lock(Entry table) {}

  @Override
  public void index(Entry table, String columns) throws SQLException {
    String name = Sql.quote("results_" + UUID.randomUUID());
    sql.execute("CREATE INDEX %s ON %s (%s)".formatted(name, table.sql(), columns));
  }

  @Override
  public int mostColumns() {
    return 2_000;
  }

  @Override
  public Optional<String> objectionTo(String name) {
    return name.contains("\0")
        ? Optional.of("a column's name cannot hold U+0000")
        : Optional.empty();
  }

  @Override
  public Optional<String> writtenBeforeNow(Entry table) {
    return Optional.empty();
  }
}
