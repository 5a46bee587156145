package dev.mullion.sink.jdbc;

import dev.mullion.sink.deliver.DeliveryException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds and defines tables in one kind of database. */
interface Catalog {
  /**
   * A table, which may not exist yet.
   *
   * @param sql its name as the database spells it, quoted and with its schema
   * @param mayAlter whether this login may add columns to it
   * @param hasVersions whether {@link #writtenBeforeNow} works on it
   * @param namesakes other tables whose names differ from its own only in letter case
   */
  record Entry(
      String name, String sql, boolean mayAlter, boolean hasVersions, List<String> namesakes) {}

  /**
   * A column.
   *
   * @param filledIn whether the database gives it a value when a row has none
   */
  record Column(String name, String type, boolean notNull, boolean filledIn) {
    static Column of(ResultSet row) throws SQLException {
      return new Column(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4));
    }
  }

  /** The table that a job's {@code [schema,] table} means. */
  Entry find(List<String> name) throws SQLException, DeliveryException;

  /** None if the table does not exist. */
  List<Column> columns(Entry table) throws SQLException;

  /** Keeps other workers from defining {@code table} until this transaction ends. */
  void lock(Entry table) throws SQLException;

  /** Makes an index under a name that is free, though a renamed table keeps its indexes' names. */
  void index(Entry table, String columns) throws SQLException;

  int mostColumns();

  /** Why no column can have this name, if none can. */
  Optional<String> objectionTo(String name);

  /**
   * A condition that holds while the row {@code kept} has not been written since this call, if the
   * database can tell that without a column for it.
   */
  Optional<String> writtenBeforeNow(Entry table) throws SQLException;
}
