package dev.mullion.parquet;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.rules.ExternalResource;

/** An independent reader and writer of Parquet. */
final class DuckDb extends ExternalResource {
  private Connection connection;

  @Override
  protected void before() throws SQLException {
    Properties offline = new Properties();
    offline.put("autoinstall_known_extensions", "false");
    offline.put("threads", "1");
    connection = DriverManager.getConnection("jdbc:duckdb:", offline);
    run("SET TimeZone = 'UTC'");
  }

  @Override
  protected void after() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first column of each row, as text. */
  List<String> query(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
