package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/**
 * Rows that were written after the last checkpoint, and that the restored job does not make. No
 * test can choose which events a second try finds late, so here a changed filter drops them.
 */
public class CorrectionsIT {
  private static final String JOB =
      """
      sources:
        events: {kafka: {brokers: "${brokers}", topic: undone}, time: ts, lag: 0s}
      steps:
        taken: {from: events, where: "%s"}
        totals: {from: taken, key: k, window: {type: fixed, size: 10s}, compute: {n: count(*)}}
        revised:
          from: taken
          key: k
          window: {type: fixed, size: 10s}
          allowed_lateness: 1m
          compute: {n: count(*)}
        alike: {from: totals, key: n, trailing: [1h], compute: {same: count(*)}}
        both: {from: [totals, revised]}
        visits:
          from: taken
          key: k
          window: {type: session, gap: 10s}
          early: {events: 1}
          compute: {n: count(*)}
        counts: {from: taken, key: k, window: {type: global}, early: {events: 1}, compute: {n: count(*)}}
        leader: {from: counts, top: {n: 1, by: n}}
      sinks:
        - {from: totals, jdbc: {url: "${database}", password: "${env:SECRET}", table: undone}}
        - {from: revised, jdbc: {url: "${database}", password: "${env:SECRET}", table: undone_keys, key: [k]}}
        - {from: totals, file: totals, format: csv}
        - {from: totals, file: lake, format: parquet, roll: 1s}
        - {from: both, kafka: {brokers: "${brokers}", topic: undone-both}}
        - {from: alike, kafka: {brokers: "${brokers}", topic: undone-alike}}
        - {from: visits, kafka: {brokers: "${brokers}", topic: undone-visits}}
        - {from: leader, kafka: {brokers: "${brokers}", topic: undone-leader}}
        - {from: late, kafka: {brokers: "${brokers}", topic: undone-late}}
        - {from: rejected, file: rejected}
      """;
  private static final String ONLY_WHEN_ASKED = "--checkpointingInterval=2000000000";
  private static final List<String> FIELDS = List.of("k", "n");

  @Rule public final Job job = new Job();

  @Test
  public void everySinkEndsWithTheRowsOfTheRestoredJob() throws Exception {
    job.named("undone", 1).define(JOB.formatted("true"));
    Topic events = new Topic("undone");
    Topic both = Topic.create("undone-both");
    Topic alike = Topic.create("undone-alike");
    Topic visits = Topic.create("undone-visits");
    Topic leader = Topic.create("undone-leader");
    Topic late = Topic.create("undone-late");
    events.send(0, sure("a", 1), sure("a", 2), sure("a", 2), sure("b", 3), sure("c", 12));
    job.submit("--parallelism=1", ONLY_WHEN_ASKED);
    await(both, "a 3", "b 1", "a 3", "b 1");
    checkpoint();

    events.send(
        0, unsure("b", 4), unsure("d", 14), unsure("c", 15), unsure("c", 15), unsure("c", 16));
    events.send(0, unsure("a", 16), sure("c", 17), sure("e", 25));
    await(both, "a 3", "a 1", "b 1", "c 5", "d 1", "a 3", "a 1", "b 2", "c 5", "d 1");
    await(visits, "a 3", "a 1", "b 1", "c 5", "d 1", "e 1");
    await(alike, "a 3", "a 1", "b 1", "c 5", "d 1");
    await(leader, "c 5");
    awaitTable("undone", "a 3", "a 1", "b 1", "c 5", "d 1");
    awaitTable("undone_keys", "a 1", "b 2", "c 5", "d 1");
    job.cancel();

    job.define(JOB.formatted("sure")).submit("--parallelism=2", ONLY_WHEN_ASKED);
    await(both, "a 3", "b 1", "c 2", "a 3", "b 1", "c 2");
    await(visits, "a 3", "b 1", "c 2", "e 1");
    await(leader, "a 3");
    awaitTable("undone", "a 3", "b 1", "c 2");
    awaitTable("undone_keys", "a 3", "b 1", "c 2");
    Wait.until("the files have the retraction", () -> linesIn("totals").contains(",1,retract"));
    // Its row for c has kept its id, and comes from another shard.
    await(alike, "a 3", "b 1", "c 2");
    checkpoint();
    assertThat(late.rows(FIELDS), is(empty()));
    job.requireAlive();
  }

  private void checkpoint() throws Exception {
    String path = "/jobs/" + job.id() + "/checkpoints";
    Servers.flink().request("POST", path, "{}");
    Wait.until(
        "the checkpoint is complete",
        () -> Servers.flink().get(path).at("/counts/completed").asInt() > 0);
  }

  private void await(Topic topic, String... expected) throws Exception {
    Rows.await(
        job,
        topic.name(),
        List.of(expected),
        () ->
            topic.rows(List.of("k", "n", "pane")).stream()
                .filter(row -> !row.endsWith(" retract"))
                .map(row -> row.substring(0, row.lastIndexOf(' ')))
                .toList());
  }

  private void awaitTable(String table, String... expected) throws Exception {
    Rows.await(job, table, List.of(expected), () -> Servers.postgres().rows(table, FIELDS));
  }

  private String linesIn(String folder) throws Exception {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(job.folder().resolve(folder))) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return String.join("\n", lines);
  }

  private static String sure(String key, int second) {
    return event(key, second, true);
  }

  private static String unsure(String key, int second) {
    return event(key, second, false);
  }

  private static String event(String key, int second, boolean sure) {
    return "{\"k\": \"%s\", \"ts\": %d, \"sure\": %s}"
        .formatted(key, Order.START + 1_000L * second, sure);
  }
}
