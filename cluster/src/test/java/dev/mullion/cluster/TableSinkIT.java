package dev.mullion.cluster;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** The JDBC sink on PostgreSQL: users' tables and roles, old tables, bad rows and a pooler. */
public class TableSinkIT {
  private static final String LOGIN = "url: '${database}', password: '${env:SECRET}'";
  private static final String ORDERS =
      """
      ts,city,amount
      2024-01-01T00:00:01Z,Oslo,1
      2024-01-01T00:00:02Z,Oslo,2.50
      2024-01-01T00:00:15Z,Rome,5
      2024-01-01T00:00:03Z,Oslo,3
      """;
  private static final String STEPS =
      """
      params: {least: 0}
      sources:
        orders: {file: in.csv, time: ts, replay: true, lag: 0s}
      steps:
        revenue:
          from: orders
          where: amount >= ${least}
          key: city
          window: {type: fixed, size: 10s}
          allowed_lateness: 1m
          compute: {n: count(*)}
        visits:
          from: orders
          where: amount >= ${least}
          key: city
          window: {type: session, gap: 5s}
          allowed_lateness: 1m
          compute: {n: count(*)}
      sinks:
      """;
  private static final String RELEASED_JOB =
      STEPS
          + sink("revenue", "released.Revenue")
          + sink("visits", "released.visits")
          + sink("orders", "released.orders");

  @Rule public final Job job = new Job();

  @Test
  public void aKeyedTableHoldsEachKeysLatestRowAndNewColumnsHaveRealTypes() throws Exception {
    String keyed = "  - {from: %1$s, jdbc: {%2$s, table: keyed_%1$s, key: [city]}}\n";
    start(
        "tables_keyed",
        STEPS
            + Stream.of("orders", "revenue", "visits")
                .map(from -> keyed.formatted(from, LOGIN))
                .collect(Collectors.joining()));
    job.run().succeed();

    assertThat(
        rows("keyed_orders", "city", "amount", "pg_typeof(ts)"),
        containsInAnyOrder("Oslo 3 timestamp with time zone", "Rome 5 timestamp with time zone"));
    assertThat(rows("keyed_revenue", "city", "n"), containsInAnyOrder("Oslo 3", "Rome 1"));
    assertThat(rows("keyed_visits", "city", "n"), containsInAnyOrder("Oslo 3", "Rome 1"));
  }

  @Test
  public void theReleasesTablesAreCorrectedAndTakenOver() throws Exception {
    start("tables_released", RELEASED_JOB);
    String dump =
        Files.readString(Child.HOME.resolve("cluster/src/test/resources/released-tables.sql"));
    sql(dump.replace("FOLDER", job.folder().toString()));
    sql("UPDATE released.orders SET city = 'Bern' WHERE amount = '5'");

    job.run("--set", "least=2").succeed();
    assertThat(rows("released.\"Revenue\"", "city", "n"), containsInAnyOrder("Oslo 2", "Rome 1"));
    assertThat(rows("released.visits", "city", "n"), containsInAnyOrder("Oslo 2", "Rome 1"));
    assertThat(
        rows("released.orders", "city", "amount"),
        containsInAnyOrder("Oslo 1", "Oslo 2.50", "Oslo 3", "Rome 5", "Bern 5"));

    // The index sessions_of_visits goes with the old table.
    sql("ALTER TABLE released.visits RENAME TO old_visits; CREATE TABLE released.Revenue ()");
    assertThat(job.run().succeed(), containsString("and not to \"released\".\"revenue\""));
    assertThat(rows("released.visits", "city", "n"), containsInAnyOrder("Oslo 3", "Rome 1"));
    assertThat(rows("released.\"Revenue\"", "city", "n"), containsInAnyOrder("Oslo 3", "Rome 1"));
  }

  @Test
  public void aUsersTableIsFoundAndCorrectedByARoleThatMayNotAlterIt() throws Exception {
    String columns =
        "(result_id text PRIMARY KEY, city varchar(9), window_start timestamptz,"
            + " window_end timestamptz, n integer, pane text, revision bigint)";
    sql(
        """
        CREATE SCHEMA Shop;
        CREATE TABLE Shop.Revenue %1$s;
        CREATE TABLE Parted %1$s PARTITION BY HASH (result_id);
        CREATE TABLE only_part PARTITION OF Parted FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        CREATE ROLE writer LOGIN PASSWORD '%2$s';
        GRANT USAGE ON SCHEMA Shop TO writer;
        GRANT SELECT, INSERT, UPDATE, DELETE ON Shop.Revenue, Parted TO writer;
        """
            .formatted(columns, Servers.SECRET));
    start(
        "tables_of_users",
        as("writer", STEPS + sink("revenue", "Shop.Revenue") + sink("revenue", "Parted")));

    job.run().succeed();
    assertThat(rows("Shop.Revenue", "city", "n"), containsInAnyOrder("Oslo 3", "Rome 1"));
    job.run("--set", "least=3").succeed();
    assertThat(rows("Shop.Revenue", "city", "n"), containsInAnyOrder("Oslo 1", "Rome 1"));
    assertThat(rows("Parted", "city", "n"), containsInAnyOrder("Oslo 1", "Rome 1"));

    sql("REVOKE INSERT ON Parted FROM writer");
    assertThat(failure(), containsString("permission denied"));
  }

  @Test
  public void aPartialResultGivesWayToAWholeOneInEveryKindOfTable() throws Exception {
    String columns = "result_id text PRIMARY KEY, window_start text, window_end text, n integer";
    sql(
        """
        CREATE ROLE marker LOGIN PASSWORD '%2$s';
        CREATE SCHEMA marks AUTHORIZATION marker;
        CREATE TABLE marks.prepared (%1$s, partial boolean NOT NULL DEFAULT false);
        CREATE TABLE marks.unprepared (%1$s);
        GRANT SELECT, INSERT, UPDATE, DELETE ON marks.prepared, marks.unprepared TO marker;
        """
            .formatted(columns, Servers.SECRET));
    String steps =
        """
        steps: {counts: {from: events, window: {type: fixed, size: 10s}, compute: {n: count(*)}}}
        sinks:
          - {from: rejected, file: rejected.jsonl}
        """
            + sink("counts", "marks.own")
            + sink("counts", "marks.prepared")
            + sink("counts", "marks.unprepared");
    String source =
        "sources: {events: {kafka: {brokers: '${brokers}', topic: %s, until: end}, time: ts, lag: 0s}}\n";
    job.named("marks_whole", 1);
    Servers.broker().create("marks_trimmed", 1);
    String[] events =
        IntStream.of(1, 2, 3, 15)
            .mapToObj(second -> "{\"ts\": \"2024-01-01T00:00:%02dZ\"}".formatted(second))
            .toArray(String[]::new);
    new Topic("marks_whole").send(0, events);
    new Topic("marks_trimmed").send(0, events);
    Servers.broker().trim("marks_trimmed", 0, 2);
    String trimmed = as("marker", source.formatted("marks_trimmed") + steps);

    job.define(trimmed).run().succeed();
    assertThat(rows("marks.own", "n", "partial"), containsInAnyOrder("1 t", "1 null"));
    assertThat(rows("marks.prepared", "n", "partial"), containsInAnyOrder("1 t", "1 f"));
    assertThat(rows("marks.unprepared", "n"), contains("1"));
    assertThat(
        Files.readString(job.folder().resolve("rejected.jsonl")),
        containsString("add the column result_partial"));

    job.define(as("marker", source.formatted("marks_whole") + steps)).run().succeed();
    job.define(trimmed).run().succeed();
    assertThat(rows("marks.own", "n", "partial"), containsInAnyOrder("3 null", "1 null"));
    assertThat(rows("marks.prepared", "n", "partial"), containsInAnyOrder("3 f", "1 f"));
    assertThat(rows("marks.unprepared", "n"), containsInAnyOrder("3", "1"));
  }

  @Test
  public void rowsThatATableCanNeverTakeAreRejectedOnFlink() throws Exception {
    String wide =
        IntStream.range(0, 2_100).mapToObj(i -> "\"f" + i + "\": 1").collect(joining(","));
    String heavy =
        IntStream.range(0, 1_200)
            .mapToObj(i -> "\"g" + i + "\": 123456789.5")
            .collect(joining(","));
    List<String> bad =
        List.of(
            wide,
            heavy,
            "\"xmin\": 1",
            "\"\": 1",
            "\"a\\u0000b\": 1",
            "\"" + "\u00e9".repeat(32) + "\": 1",
            "\"amount\": \"much\"",
            "\"amount\": 3000000000");
    List<String> lines = new ArrayList<>();
    for (String fields : bad) {
      lines.add("{\"ts\": \"2024-01-01T00:00:00Z\", \"amount\": 1}");
      lines.add("{\"ts\": \"2024-01-01T00:00:00Z\", " + fields + "}");
    }
    sql(
        """
        CREATE TABLE picky (result_id text PRIMARY KEY, amount integer);
        CREATE TABLE picky_rejected (result_id text PRIMARY KEY, raw varchar(1000));
        """);
    start(
        "tables_picky",
        "sources: {events: {file: in.jsonl, time: ts}}\nsinks:\n"
            + sink("rejected", "picky_rejected")
            + sink("events", "picky"));
    Files.write(job.folder().resolve("in.jsonl"), lines);

    String printed = job.run("--runner=FlinkRunner").succeed();

    assertThat(
        printed,
        allOf(containsString("8 written to the table picky in"), containsString(", 8 rejected")));
    assertThat(rows("picky", "amount"), hasSize(8));
    assertThat(
        rows("picky_rejected", "reason", "split_part(origin, ':', 2)", "cut IS TRUE"),
        containsInAnyOrder(
            IntStream.rangeClosed(1, 8)
                .mapToObj(i -> "undeliverable " + 2 * i + (i <= 2 ? " t" : " f"))
                .toArray()));
    assertThat(
        rows("information_schema.columns WHERE table_name = 'picky'", "column_name"),
        containsInAnyOrder("result_id", "amount", "ts"));
  }

  @Test
  public void aPoolerThatStartsLateIsWaitedForAndSharedButAWrongPasswordIsNot() throws Exception {
    int port = Ports.free();
    String url = "jdbc:postgresql://%s:%d/postgres?user=mullion".formatted(Ports.HOST, port);
    String yaml =
        "sources: {orders: {generate: {count: 20000}}}\nsinks:\n"
            + sink("orders", "pooled")
            + sink("orders", "pooled_too");
    start("tables_pooled", yaml.replace("${database}", url));

    Child stopped = job.run();
    awaitRetrying(stopped);
    ProcessHandle.of(stopped.pid()).orElseThrow().destroy();
    assertThat(stopped.exitStatus(), is(143));
    assertThat(stopped.output(), not(containsString("after retrying")));

    Child run = job.run();
    awaitRetrying(run);
    Child pooler = Servers.postgres().startPooler(port);
    try (pooler) {
      run.succeed();
      assertThat(rows("pooled", "count(*)"), contains("20000"));
      assertThat(rows("pooled_too", "count(*)"), contains("20000"));

      for (String database : List.of(url, "${database}")) {
        job.define(yaml.replace("${database}", database).replace("${env:SECRET}", "wrong"));
        assertThat(
            failure(),
            allOf(containsString("authentication failed"), not(containsString("retrying"))));
      }
    }
  }

  private void awaitRetrying(Child run) throws Exception {
    Wait.until(
        "the run waits for the database",
        () -> {
          run.requireAlive();
          return run.output().contains("retrying for up to");
        });
  }

  private void start(String name, String yaml) throws Exception {
    job.named(name, 1).define(yaml);
    Files.writeString(job.folder().resolve("in.csv"), ORDERS);
  }

  private String failure() throws Exception {
    Child run = job.run();
    int status = run.exitStatus();
    assertThat(run.output(), status, is(1));
    return run.output();
  }

  private static String as(String role, String yaml) throws Exception {
    return yaml.replace("${database}", Servers.postgres().url().replace("=mullion", "=" + role));
  }

  private static String sink(String from, String table) {
    return "  - {from: %s, jdbc: {%s, table: %s}}\n".formatted(from, LOGIN, table);
  }

  private static void sql(String statements) throws Exception {
    Servers.postgres().execute(statements);
  }

  private static List<String> rows(String table, String... columns) throws Exception {
    return Servers.postgres().rows(table, List.of(columns));
  }
}
