package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;

/**
 * A sum that is removed at one resume and added again at the next. Each stop leaves an event
 * waiting in state. A field that a row lacks shows as empty text.
 */
public class ChangedAggregatesIT {
  private static final String JOB =
      """
      sources:
        events:
          kafka: {brokers: "${brokers}", topic: changed}
          time: {field: ts, format: epoch_s}
          lag: 0s
          idle: never
      steps:
        windows: {from: events, where: v > 0, key: k, window: {type: sliding, size: [10s, 20s], every: 10s}, compute: {%1$s}}
        ranges: {from: events, key: k, trailing: [5s], compute: {%1$s}}
        threes: {from: events, key: k, match: {pattern: "a{3}", within: 1m}, compute: {%1$s}}
      sinks:
        - {from: windows, kafka: {brokers: "${brokers}", topic: changed_windows}}
        - {from: ranges, kafka: {brokers: "${brokers}", topic: changed_ranges}}
        - {from: threes, kafka: {brokers: "${brokers}", topic: changed_threes}}
        - {from: late, file: late}
        - {from: rejected, file: rejected}
      """;

  @Rule public final Job job = new Job();

  @Test
  public void theOthersKeepTheirStateAndAnAddedOneIsNullUntilItHasSeenAll() throws Exception {
    job.named("changed", 1).define(JOB.formatted("n: count(*), s: sum(v)"));
    Topic events = new Topic("changed");
    Topic windows = Topic.create("changed_windows");
    Topic ranges = Topic.create("changed_ranges");
    Topic threes = Topic.create("changed_threes");
    events.send(0, event("a", 1, 1), event("a", 2, 2));
    job.submit("--parallelism=1");
    Rows.await(job, "ranges", List.of("1 1 1"), () -> ranges.rows(List.of("ts", "n_5s", "s_5s")));
    String resume = "--savepointPath=" + job.stop(job.folder());

    String second = JOB.formatted("m: max(v), n: count(*)");
    Child refused = check(second.replace("[5s]", "[6s]"), resume);
    assertThat(refused.exitStatus(), is(2));
    assertThat(
        refused.output(),
        allOf(containsString("windows: keeps its state"), containsString("ranges: refused")));
    assertThat(
        check(second.replace("v > 0", "v > -1"), resume).succeed(),
        allOf(
            containsString("windows: where was v > 0 and is now v > -1"),
            containsString("threes: sum(v) is removed"),
            containsString("began before 1970-01-01T00:00:02.001Z")));

    events.send(0, event("a", 3, 4), event("a", 11, 8), event("a", 12, 16));
    job.define(second).submit("--parallelism=1", resume);
    Rows.await(job, "ranges", List.of("1", "2", "3", "11"), () -> ranges.rows(List.of("ts")));
    resume = "--savepointPath=" + job.stop(job.folder());

    events.send(0, event("a", 13, 32), event("b", 14, 64), event("a", 21, 128), event("z", 99, 1));
    job.define(JOB.formatted("s: sum(v), n: count(*), m: max(v)"))
        .submit("--parallelism=2", resume);
    Rows.await(
        job, "threes", List.of("3 null ", "3 32 null"), () -> threes.rows(List.of("n", "m", "s")));
    Rows.await(
        job,
        "ranges",
        List.of(
            "1 1  1",
            "2 2 null ",
            "3 3 null ",
            "11 1 8 ",
            "12 2 16 null",
            "13 3 32 null",
            "14 1 64 null",
            "21 1 128 128"),
        () -> ranges.rows(List.of("ts", "n_5s", "m_5s", "s_5s")));
    Rows.await(
        job,
        "windows",
        List.of(
            "a 10000 3 null  3 null ",
            "a 20000 3 32 null 6 null null",
            "a 30000 1 128 128 4 128 null",
            "a 40000 0 null null 1 128 128",
            "b 20000 1 64 null 1 null null",
            "b 30000 0 null null 1 64 null"),
        () ->
            windows.rows(
                List.of("k", "window_end", "n_10s", "m_10s", "s_10s", "n_20s", "m_20s", "s_20s")));
  }

  private Child check(String yaml, String savepoint) throws Exception {
    job.define(yaml);
    return new Child(
        List.of(
            Child.HOME.resolve("bin/mullion").toString(),
            "check",
            job.folder().resolve("job.yaml").toString(),
            "--set",
            "brokers=" + Servers.broker().address(),
            savepoint),
        Map.of(),
        Files.createTempFile(job.folder(), "check", ".log"));
  }

  private static String event(String key, int second, int value) {
    return "{\"k\": \"%s\", \"ts\": %d, \"v\": %d}".formatted(key, second, value);
  }
}
