package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;

/** Sources, tables, sinks and checkpoints on a real S3 server, with no shared disk. */
public class S3IT {
  private static final String STORE = "s3: {endpoint: '${s3}', region: us-east-1}\n";

  private static final String FINITE =
      STORE
          + """
          params: {input: '*.csv'}
          sources:
            orders: {file: 's3://lake/${name}/in/${input}', time: ts}
          tables:
            cities: {file: 's3://lake/${name}/cities.csv'}
          steps:
            placed: {from: orders, key: city, lookup: {table: cities}}
            totals: {from: placed, key: cities_land, window: {type: fixed, size: 1d}, compute: {total: sum(amount)}}
            shown: {from: totals, select: [cities_land, total]}
          sinks:
            - {from: shown, file: 's3://lake/${name}/totals.csv'}
            - {from: shown, file: 's3://lake/${name}/lands', format: csv, partition_by: {land: cities_land}}
          """;

  private static final String LIVE =
      STORE
          + """
          sources:
            events:
              kafka: {brokers: "${brokers}", topic: "${name}", group: "${name}", start: earliest}
              time: {field: ts, format: epoch_s}
              lag: 0s
              max_jump: never
          steps:
            counts: {from: events, window: {type: fixed, size: 10s}, compute: {n: count(*)}}
          sinks:
            - {from: counts, file: 's3://lake/${name}/counts', roll: %s}
            - {from: late, file: 's3://lake/${name}/late'}
            - {from: rejected, file: 's3://lake/${name}/rejected'}
          """;

  @Rule public final Job job = new Job();

  @Test
  public void aFiniteRunReplacesItsOwnOutputAndAFailedOneLeavesItWhole() throws Exception {
    job.named("s3_finite", 1).define(FINITE);
    S3Server s3 = Servers.s3();
    s3.put("s3_finite/cities.csv", "city,land\nOslo,NO\nRome,../IT\n");
    s3.put("s3_finite/in/a b+c.csv", "ts,city,amount\n2024-01-01T00:00:00Z,Oslo,1\n");
    s3.put("s3_finite/in/d.csv", "ts,city,amount\n2024-01-01T01:00:00Z,Rome,2\n");
    s3.put("s3_finite/in/.hidden.csv", "not for reading");
    s3.put("s3_finite/in/bad.txt.csv2", "ts,city,amount\n2024-01-01T00:00:00Z,Oslo,much\n");
    s3.put("s3_finite/lands/land=NO/notes.csv", "someone else's");

    job.run("--runner=FlinkRunner", "--flinkMaster=" + Servers.flink().master()).succeed();
    String both = "cities_land,total\n../IT,2\nNO,1\n";
    assertEquals(both, s3.text("s3_finite/totals.csv"));
    List<String> written = s3.keys("s3_finite/");
    assertThat(
        s3.keys("s3_finite/lands/"),
        contains(
            "s3_finite/lands/land=..%2FIT/part-mullion-1.csv",
            "s3_finite/lands/land=NO/notes.csv", "s3_finite/lands/land=NO/part-mullion-1.csv"));

    Child failed = job.run("--set", "input=bad.txt.csv2");
    assertThat(failed.exitStatus(), is(1));
    assertThat(
        failed.output(),
        allOf(
            containsString("s3://lake/s3_finite/in/bad.txt.csv2:2"),
            not(containsString(S3Server.SECRET))));
    assertEquals(both, s3.text("s3_finite/totals.csv"));
    assertEquals(written, s3.keys("s3_finite/"));

    job.run("--set", "input=d.csv").succeed();
    assertEquals("cities_land,total\n../IT,2\n", s3.text("s3_finite/totals.csv"));
    assertThat(
        s3.keys("s3_finite/lands/"),
        contains(
            "s3_finite/lands/land=..%2FIT/part-mullion-1.csv",
            "s3_finite/lands/land=NO/notes.csv"));
    assertThat(s3.keys("s3_finite/"), everyItem(not(containsString("scratch"))));
  }

  @Test
  public void rowsThatWaitedInACheckpointOutliveAKillOfEmbeddedFlink() throws Exception {
    String[] options = {
      "--runner=FlinkRunner",
      "--parallelism=1",
      "--checkpointingInterval=1000",
      storage("s3_embedded")
    };
    job.named("s3_embedded", 1).define(LIVE.formatted("1h"));
    send(0, 25);
    Child first = job.run(options);
    job.awaitOffset(25);
    first.close();
    assertThat(counts(), is(empty()));

    job.define(LIVE.formatted("1s"));
    send(25, 31);
    Child resumed = job.run(options);
    Rows.await(job, "counts", List.of("0 10", "10000 10", "20000 10"), this::counts);
    assertThat(resumed.output(), containsString("Resuming from s3://lake/s3_embedded/state/"));
    resumed.close();
    requireNoCredentialsIn("s3_embedded/");
  }

  @Test
  public void aClusterResumesFromS3ThroughItsPlugin() throws Exception {
    assumeTrue(S3Server.FLINK_HAS_PLUGIN);
    job.named("s3_cluster", 1).define(LIVE.formatted("1s"));
    send(0, 15);
    job.submit(storage("s3_cluster"));
    job.awaitOffset(15);
    job.cancel();

    Servers.broker().trim("s3_cluster", 0, 15);
    send(15, 21);
    job.submit(storage("s3_cluster"));
    Rows.await(job, "counts", List.of("0 10", "10000 10"), this::counts);
    assertThat(job.restores(), is(1));
    job.cancel();
    requireNoCredentialsIn("s3_cluster/");
  }

  private static String storage(String name) {
    return "--stateBackendStoragePath=s3://lake/" + name + "/state";
  }

  private void send(int fromSecond, int toSecond) throws Exception {
    new Topic(job.name())
        .send(
            0,
            IntStream.range(fromSecond, toSecond).mapToObj(Counting::event).toArray(String[]::new));
  }

  /** Each row once, since a crash may repeat some. */
  private List<String> counts() throws Exception {
    Set<String> rows = new TreeSet<>();
    for (String key : Servers.s3().keys(job.name() + "/counts/part-")) {
      for (String line : Servers.s3().text(key).lines().toList()) {
        rows.add(Topic.row(line, Counting.COUNT));
      }
    }
    return List.copyOf(rows);
  }

  private static void requireNoCredentialsIn(String prefix) throws Exception {
    List<String> keys = Servers.s3().keys(prefix);
    assertTrue(keys.toString(), keys.stream().anyMatch(key -> key.endsWith("/_metadata")));
    for (String key : keys) {
      String text = Servers.s3().text(key);
      assertFalse(key, text.contains(S3Server.KEY) || text.contains(S3Server.SECRET));
    }
  }
}
