package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assume.assumeTrue;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.Rule;
import org.junit.Test;

/**
 * What commit 5caaf90 stored must open in every later release. That commit read the events before
 * the cut, and left the savepoint and the schema {@code released}. In another run it read all the
 * events, and left the schema {@code unbroken}. If this fails, users' state would too: mend the
 * code, never the fixture.
 */
public class ReleasedStateIT {
  private static final Path FIXTURE = Child.HOME.resolve("cluster/src/test/format-1");

  @Rule public final Job job = new Job();

  @Test
  public void formatOneResumesToTheResultsOfAnUnbrokenRun() throws Exception {
    assumeTrue(
        "the fixture is the default build's",
        System.getProperty("flink.version").startsWith("1.20"));
    job.named("released_orders", 2).define(Files.readString(FIXTURE.resolve("job.yaml")));
    Servers.broker().create("released_refunds", 1);
    Files.copy(FIXTURE.resolve("shops.csv"), job.folder().resolve("shops.csv"));
    // Other amounts at the same offsets, so that a job which read them again would be wrong.
    send("before", record -> record.replace("\"amount\": ", "\"amount\": 1000, \"was\": "));
    send("after", record -> record);
    Path savepoint = job.folder().resolve("checkpoints/savepoint-released");
    FileUtils.copyDirectory(FIXTURE.resolve("savepoint").toFile(), savepoint.toFile());

    Child untold = job.runOnCluster();
    assertThat(untold.exitStatus(), is(2));
    assertThat(
        untold.output(), allOf(containsString("savepoint-released"), containsString("format 1")));

    try (Connection database =
        DriverManager.getConnection(Servers.postgres().url(), null, Servers.SECRET)) {
      load(database, "unbroken.sql.gz");
      resume(database, savepoint);
      requireUnbrokenResults(database, Set.of());

      job.define(withOtherAggregates(Files.readString(FIXTURE.resolve("job.yaml"))));
      assertThat(resume(database, savepoint), containsString("ever: median(amount) is removed"));
      requireUnbrokenResults(database, Set.of("tips", "middle", "ids"));
      requireAddedAggregatesRightOrNull(database);
      assertThat(
          "an early pane's value does not outlive its aggregate",
          query(
              database,
              "SELECT middle FROM released.ever WHERE pane <> 'early' AND middle IS NOT NULL"),
          is(empty()));
    }
  }

  /**
   * Removes some aggregates, which leaves {@code ever} with none that keeps values. Each other step
   * gains, in front of the rest, one that keeps values and a twin of its first.
   */
  private static String withOtherAggregates(String yaml) {
    return yaml.replaceAll("(, |\\n +)(tips|middle|ids): \\w+\\(\\w+\\)", "")
        .replaceAll(
            "(?<!events: 10}\\n {4})compute: \\{(\\w+): (\\w+\\(.+?\\))",
            "compute: {one: count(DISTINCT 1), again_$1: $2 FILTER (WHERE TRUE), $1: $2")
        .replace("      n: count(*)\n", "      again_n: count(id)\n      n: count(*)\n");
  }

  /** Runs the job to its end, on the tables as the release left them. */
  private String resume(Connection database, Path savepoint) throws Exception {
    try (Statement statement = database.createStatement()) {
      statement.execute("DROP SCHEMA IF EXISTS released CASCADE");
    }
    load(database, "tables.sql.gz");
    return job.run(
            "--set",
            "until=end",
            "--runner=FlinkRunner",
            "--flinkMaster=" + Servers.flink().master(),
            "--parallelism=3",
            "--savepointPath=" + savepoint)
        .succeed();
  }

  private static void requireUnbrokenResults(Connection database, Set<String> removed)
      throws SQLException {
    List<String> tables =
        query(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'unbroken'");
    assertThat(tables, hasSize(22));
    for (String table : tables) {
      String rows =
          "SELECT ROW(%s)::text FROM %%s.%s".formatted(compared(database, table, removed), table);
      List<String> expected = query(database, rows.formatted("unbroken"));
      assertThat(table, expected, is(not(empty())));
      Rows.requireSame(table, expected, query(database, rows.formatted("released")));
    }
  }

  /** A column is made for its first value, so each that is found has had one. */
  private static void requireAddedAggregatesRightOrNull(Connection database) throws SQLException {
    List<String> twins =
        query(
            database,
            "SELECT table_name || '.' || column_name FROM information_schema.columns"
                + " WHERE table_schema = 'released' AND column_name LIKE 'again%'");
    assertThat(
        twins,
        hasItems(
            "panes.again_n", "sessions.again_n", "evicted.again_total", "trailed.again_total_30s"));
    for (String twin : twins) {
      String wrong =
          "SELECT result_id FROM released.%s WHERE %s <> %s"
              .formatted(twin.split("\\.", -1)[0], twin, twin.replace("again_", ""));
      assertThat(twin, query(database, wrong), is(empty()));
    }
  }

  /** Every column of the release's, but for the wording of a rejection. */
  private static String compared(Connection database, String table, Set<String> removed)
      throws SQLException {
    if (table.equals("rejected")) {
      return "reason, origin, raw";
    }
    List<String> columns =
        query(
            database,
            "SELECT quote_ident(column_name) FROM information_schema.columns"
                + " WHERE table_schema = 'unbroken' AND table_name = '%s'".formatted(table));
    columns.removeAll(removed);
    return String.join(", ", columns);
  }

  private static void send(String half, UnaryOperator<String> change) throws Exception {
    try (Producer<String, String> producer = Servers.broker().producer(Map.of())) {
      for (String source : List.of("orders", "refunds")) {
        List<String> records = Files.readAllLines(FIXTURE.resolve(source + "-" + half + ".jsonl"));
        for (int i = 0; i < records.size(); i++) {
          int partition = source.equals("orders") ? i % 2 : 0;
          producer
              .send(
                  new ProducerRecord<>(
                      "released_" + source, partition, null, change.apply(records.get(i))))
              .get();
        }
      }
    }
  }

  private static void load(Connection database, String dump) throws Exception {
    try (InputStream sql = new GZIPInputStream(Files.newInputStream(FIXTURE.resolve(dump)));
        Statement statement = database.createStatement()) {
      statement.execute(new String(sql.readAllBytes(), UTF_8));
    }
  }

  private static List<String> query(Connection database, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
