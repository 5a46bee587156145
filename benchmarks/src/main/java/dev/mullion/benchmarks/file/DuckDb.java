package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.harness.Trial;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB, as the mark of what the machine can do, and as the reader of everyone's results. */
public final class DuckDb implements FileEngine {
  /** Aggregates each slice once, and then adds each slice to the windows that hold it. */
  private static final String QUERY =
      """
      COPY (
        WITH slices AS (
          SELECT "user", time_bucket(to_minutes(%3$d), ts) AS slice,
                 count(*) AS orders, sum(amount) AS total
          FROM read_csv(%1$s, header = true, auto_detect = false,
                        columns = {ts: 'TIMESTAMP', "user": 'VARCHAR', amount: 'DECIMAL(12,2)'})
          GROUP BY ALL)
        SELECT "user", slice - to_minutes(back) AS window_start,
               window_start + to_minutes(%4$d), sum(orders), sum(total)
        FROM slices, range(0, %4$d, %3$d) AS steps(back)
        GROUP BY "user", window_start
      ) TO %2$s (HEADER false)
      """;

  private static final String DIGEST =
      """
      SELECT count(*), coalesce(sum(hash(result) >> 32), 0)::BIGINT
      FROM read_csv(%s, header = %b, auto_detect = false, hive_partitioning = false, quote = '"', columns = {%s}) AS result
      """;

  /** The columns of a {@link FileJob}'s result. */
  static final String TOTALS =
      "u: 'VARCHAR', s: 'TIMESTAMP', e: 'TIMESTAMP', n: 'BIGINT', t: 'DECIMAL(18,4)'";

  @Override
  public void runHere(FileJob job, Trial run) throws SQLException {
    execute(
        QUERY.formatted(
            literal(job.input(run.settings())),
            literal(FileEngine.output(run).resolve("totals.csv")),
            job.windows().every().toMinutes(),
            job.windows().size().toMinutes()));
  }

  /** Runs a statement with the threads that every contender gets. */
  public static void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = " + Trial.PARALLELISM);
      statement.execute("SET preserve_insertion_order = false");
      statement.execute(sql);
    }
  }

  /** Digests the values in a folder's result files, however each engine spells them. */
  public static Digest digest(Path folder, boolean header, String columns) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                DIGEST.formatted(literal(folder.resolve("**/[!._]*")), header, columns))) {
      row.next();
      return new Digest(row.getLong(1), row.getLong(2));
    }
  }

  public static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  private static Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
  }
}
