package dev.mullion.sink.jdbc;

import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.RefusedRowsException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. Nothing is left on the server between transactions, since a
 * pooler may give the next one to another.
 */
record Sql(Connection connection, SqlDialect dialect, ZoneId zone) {
  interface Work {
    void run() throws SQLException, DeliveryException, RefusedRowsException;
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /**
   * Runs {@code work} as one transaction, which is kept only if it succeeds and {@code keep} is
   * set.
   *
   * <p>The commit is made by turning auto-commit on again: after a plain commit SQLite's driver
   * begins the next transaction at once, and would keep the file locked.
   */
  void transaction(boolean keep, Work work)
      throws SQLException, DeliveryException, RefusedRowsException {
    connection.setAutoCommit(false);
    try {
      work.run();
      if (!keep) {
        connection.rollback();
      }
      connection.setAutoCommit(true);
    } catch (SQLException | RefusedRowsException e) {
      undo();
      throw e;
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs {@code sql} once for each of {@code rows}. */
  void execute(String sql, List<? extends List<? extends @Nullable Object>> rows)
      throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (List<? extends @Nullable Object> values : rows) {
        bind(statement, values);
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  <T> List<T> query(String sql, List<?> values, RowReader<T> reader) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> all = new ArrayList<>();
        while (rows.next()) {
          all.add(reader.read(rows));
        }
        return all;
      }
    }
  }

  private void bind(PreparedStatement statement, List<? extends @Nullable Object> values)
      throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      dialect.bind(statement, i + 1, values.get(i), zone);
    }
  }

  private void undo() throws SQLException {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      // The failure that led here says more. Closing rolls back too.
      connection.close();
    }
  }
}
