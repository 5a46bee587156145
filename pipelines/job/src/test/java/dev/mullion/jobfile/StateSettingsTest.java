package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.plan.JobPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/**
 * What a savepoint keeps of a step's settings, to compare with those of the job that resumes it.
 */
public class StateSettingsTest {
  private static final String COUNTED = ", compute: {n: count(*)}";
  private static final String HOURLY = "window: {type: fixed, size: 1h}" + COUNTED;

  private static Map<String, String> of(String step) {
    return in("UTC", step);
  }

  private static Map<String, String> in(String zone, String step) {
    String from = step.startsWith("top") ? "w" : "live";
    String yaml =
        "zone: %s\n%ssteps:\n  w: {from: live, %s}\n  a: {from: %s, %s}"
            .formatted(zone, Plans.SOURCES, HOURLY, from, step);
    return Plans.of(yaml).stateSettings().get("a");
  }

  /** Checks that {@code step} means what {@code same} does, and not what {@code other} does. */
  private static void compare(String step, String same, String other) {
    assertThat(of(same), is(of(step)));
    assertThat(of(other), is(not(of(step))));
  }

  @Test
  public void theNumberOfShardsCountsUnlessItIsTheDefault() {
    String job = "%ssteps:\n  a: {from: live, %s}".formatted(Plans.SOURCES, HOURLY);

    assertThat(Plans.of("shards: 64\n" + job).stateSettings(), is(Plans.of(job).stateSettings()));
    assertThat(Plans.of("shards: 200\n" + job).stateSettings().get("a").get("shards"), is("200"));
    for (String bad : List.of("0", "32769", "many")) {
      assertThat(
          assertThrows(JobException.class, () -> Plans.of("shards: " + bad + "\n" + job))
              .getMessage(),
          containsString("from 1 to 32"));
    }
  }

  @Test
  public void aWindowIsComparedByItsMeaning() {
    compare(
        HOURLY,
        "window: {offset: 0s, size: 60m, type: fixed}" + COUNTED,
        "window: {type: fixed, size: 1h, offset: 1m}" + COUNTED);
    compare(
        "window: {type: sliding, size: 2w, every: 1w}" + COUNTED,
        "window: {type: sliding, size: 14d, every: 168h}" + COUNTED,
        "window: {type: sliding, size: 2w, every: 1d}" + COUNTED);
    compare(
        "window: {type: count, size: 1000}" + COUNTED,
        "window: {type: count, size: 1_000, every: 1000}" + COUNTED,
        "window: {type: count, size: 1000, every: 10}" + COUNTED);
    compare(
        "window: {type: session, gap: {seconds: a+1}}" + COUNTED,
        "window: {type: session, gap: {seconds: a + 1}}" + COUNTED,
        "window: {type: session, gap: {seconds: a + 2}}" + COUNTED);
  }

  @Test
  public void soAreTheSettingsBesideIt() {
    compare(
        HOURLY,
        HOURLY + ", clock: event, fill: 0s, panes: accumulating",
        HOURLY + ", clock: processing");
    compare(HOURLY + ", key: k", HOURLY + ", key: [k]", HOURLY + ", key: j");
    compare(HOURLY + ", fill: 1m", HOURLY + ", fill: 60s", HOURLY);
    compare(HOURLY + ", allowed_lateness: 1m", HOURLY + ", allowed_lateness: 60s", HOURLY);
    compare(
        HOURLY + ", early: 1m", HOURLY + ", early: 60s", HOURLY + ", early: 1m, panes: discarding");
    compare(HOURLY + ", evict: {keep_within: 0s}", HOURLY + ", evict: {keep_within: 0m}", HOURLY);
    compare(HOURLY, HOURLY.replace("count(*)", "COUNT( * )"), HOURLY.replace("*", "k"));
  }

  @Test
  public void soIsEveryOtherOperation() {
    compare("dedupe: {within: 1m}", "dedupe: {within: 60s}", "dedupe: {within: 2m}");
    compare(
        "timeout: {after: 1m}", "timeout: {after: 60s}", "timeout: {after: 1m, start: a, end: b}");
    compare("top: {n: 3, by: n+1}", "top: {by: n + 1, n: 3}", "top: {n: 4, by: n+1}");
    compare(
        "trailing: 1h" + COUNTED,
        "trailing: [60m], exclude_current: false, emit: watermark" + COUNTED,
        "trailing: 1h, exclude_current: true" + COUNTED);
    compare(
        "running: {ttl: 1h}, emit: immediate" + COUNTED,
        "running: {ttl: 60m}, emit: immediate, allowed_lateness: 1h" + COUNTED,
        "running: {ttl: never}, emit: immediate" + COUNTED);
    compare(
        "key: k, join: {with: replay, between: [0s, 1m]}",
        "key: k, join: {with: replay, key: k, between: [0m, 60s], type: inner}",
        "key: k, join: {with: replay, between: [0s, 1m], type: left}");
  }

  @Test
  public void theLabelsThatShardsStoreKeepTheirForm() {
    JobPlan plan =
        Plans.withSteps(
            "w: {from: live, key: [a, b], window: {type: fixed, size: 1h}, compute: {m: sum(x) / count(*)}}",
            "t: {from: w, key: a, top: {n: 1, by: m}}",
            "j: {from: live, key: a, join: {with: replay, key: c, between: [0s, 1m]}}",
            "d: {from: live, dedupe: {within: 1m}}");

    assertThat(
        plan.steps().stream().map(step -> step.fingerprint().label()).toList(),
        is(List.of("key [a, b], sum(x), count(*)", "key [a]", "key [a], other key [c]", "key []")));
  }

  @Test
  public void havingIsNoPartOfTheState() {
    assertThat(of(HOURLY + ", having: n > 1"), is(of(HOURLY)));
  }

  @Test
  public void theZoneCountsOnlyWhereItMovesWindows() {
    assertThat(in("Etc/UTC", HOURLY), is(of(HOURLY)));
    assertThat(in("Asia/Kolkata", HOURLY), is(not(of(HOURLY))));
    String sessions = "window: {type: session, gap: 1m}" + COUNTED;
    assertThat(in("Asia/Kolkata", sessions), is(of(sessions)));
  }

  @Test
  public void theTextIsAJobFilesWithNoSecretInIt() {
    String yaml =
        Plans.SOURCES
            + """
        steps:
          a:
            from: live
            key: k
            window: {every: 60s, size: 300s, type: sliding}
            compute: {n: "count(*) filter (where t = '${env:TOKEN}')"}
        """;
    var parameters = new Parameters(Map.of(), Map.of("TOKEN", "s3cr3t")::get);
    assertThat(
        JobReader.of(JobFile.parse(yaml, Path.of("job.yaml"), parameters))
            .plan()
            .stateSettings()
            .get("a"),
        is(
            Map.of(
                "key",
                "k",
                "window",
                "{type: sliding, size: 5m, every: 1m}",
                "compute",
                "{n: count(*) FILTER (WHERE t = '${env:TOKEN}')}")));
  }
}
