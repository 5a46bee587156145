package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasEntry;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** What is refused of sizes, as-of joins, patterns, alerts and tops, and what their state means. */
public class StepConflictsTest {
  private static final String COUNT = "compute: {n: count(*)}";
  private static final String GROWING =
      "w: {from: live, key: k, window: {type: global}, early: 5s, " + COUNT;

  /** The last of {@code steps} is to blame. */
  private static void refused(String says, String... steps) {
    String message = assertThrows(JobException.class, () -> Plans.withSteps(steps)).getMessage();
    assertThat(
        message, allOf(startsWith("job.yaml:" + (5 + steps.length) + ": "), containsString(says)));
  }

  private static String window(String settings) {
    return "a: {from: batch, key: n_1h, " + COUNT + ", window: {" + settings + "}}";
  }

  private static String match(String settings) {
    return "a: {from: batch, key: k, match: {" + settings + "}}";
  }

  @Test
  public void severalSizes() {
    refused("and 1m30s is not", window("type: sliding, size: [90s, 5m], every: 1m"));
    refused("only sliding windows", window("type: fixed, size: [1m, 5m]"));
    refused("listed twice", window("type: sliding, size: [1m, 60s], every: 1m"));
    refused("from 1 to 32 sizes", window("type: sliding, size: [], every: 1m"));
    refused("both be in months", window("type: sliding, size: [1d, 1mo], every: 1d"));
    refused("as a key field is", window("type: sliding, size: [1m, 1h], every: 1m"));
  }

  @Test
  public void joins() {
    refused(
        "looks only back", "a: {from: batch, join: {with: replay, type: asof, between: [0s, 1m]}}");
    refused("needs \"between\"", "a: {from: batch, join: {with: replay, type: left}}");
  }

  @Test
  public void patterns() {
    refused("where it needs )", match("pattern: a (b"));
    refused("did you mean \"fail\"?", match("pattern: fail ok, define: {fial: x > 1}"));
    refused("in two ways", match("pattern: a A"));
    refused("as the key does", match("pattern: a k"));
    refused("only the event's fields and lag", match("pattern: a, define: {a: x > avg(x)}"));
    refused("a condition is needed", match("pattern: a, define: {a: x - lag(x)}"));
    refused("could take no event", match("pattern: a b, define: {b: \"'x' = 'ok'\"}"));
    refused("needs \"within\"", "a: {from: live, match: {pattern: a b}}");
  }

  @Test
  public void alerts() {
    refused("needs \"when\"", "a: {from: batch, alert: {for: 1m}}");
    refused("never true", "a: {from: batch, alert: {when: 1 > 2}}");
    refused("could never emit", GROWING + "}", "a: {from: w, alert: {when: n > 1}}");
  }

  @Test
  public void anAlertMustOutlastTheSilenceBetweenWindows() {
    String minutes = "w: {from: batch, window: {type: fixed, size: 1m}, " + COUNT + "}";
    String alert = "a: {from: w, alert: {when: n > 1, %s}}";
    refused("come every 1m", minutes, alert.formatted("for: 5m, resolve_after: 1m"));
    for (String works : List.of("for: 5m, resolve_after: 1m1s", "resolve_after: 1m")) {
      assertThat(
          settingsOf(minutes, alert.formatted(works)),
          hasEntry("alert", "{when: n > 1, " + works + "}"));
    }
  }

  @Test
  public void aTopOfAnEndlessWindowNeedsWholePanes() {
    String top = "a: {from: w, top: {n: 1, by: n}}";
    assertThat(settingsOf(GROWING + "}", top), hasEntry("top", "{n: 1, by: n}"));
    refused("could never emit", GROWING + ", panes: discarding}", top);
    refused("is empty", GROWING + "}", "a: {from: w, top: {n: 1, by: []}}");
  }

  private static Map<String, String> settingsOf(String... steps) {
    return Plans.withSteps(steps).stateSettings().get("a");
  }

  @Test
  public void theStateIsKnownByEachSettingInOneSpelling() {
    assertThat(
        settingsOf(window("type: sliding, size: [60m, 300s], every: 1m")),
        hasEntry("window", "{type: sliding, size: [1h, 5m], every: 1m}"));
    assertThat(
        settingsOf(match("pattern: '(a){1,}b', define: {b: x>lag(x), a: x=1}, within: 60s")),
        hasEntry("match", "{pattern: a+ b, define: {a: x = 1, b: {b: x > lag(x)}}, within: 1m}"));
    assertThat(
        settingsOf("a: {from: batch, alert: {when: x>1, for: 0s, resolve_after: 60s}}"),
        hasEntry("alert", "{when: x > 1, resolve_after: 1m}"));
    assertThat(
        settingsOf("a: {from: batch, join: {with: replay, type: asof}}"),
        hasEntry("join", "{with: replay, type: asof}"));
    assertThat(
        settingsOf(GROWING + "}", "a: {from: w, top: {n: 1, by: [n desc, k asc]}}"),
        hasEntry("top", "{n: 1, by: [n, k ASC]}"));
  }
}
