package dev.mullion.jobfile;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Small job files that would take for ever, or all the stack, to read. */
public class JobLimitsTest {
  private static final String SOURCE = "sources: {s0: {file: a.csv, time: ts}}\n";

  /** Ends a hang; it measures nothing. */
  @Rule public final Timeout timeout = Timeout.seconds(120);

  @Test
  public void parametersThatDoubleAreRefusedUnlessTheyComeToLittle() {
    String doubling = lines(40, i -> "p%d: '${p%d}${p%2$d}'".formatted(i + 1, i));
    assertRefused(withParams("p0: x" + doubling, "p40"), "at most 3 MiB");
    assertThat(Plans.of(withParams("p0: x" + doubling, "p10")).steps(), hasSize(1));
    assertThat(Plans.of(withParams("p0: ''" + doubling, "p40")).steps(), hasSize(1));
  }

  @Test
  public void anAliasOfALongParameterCountsEachTime() {
    String doubling = lines(16, i -> "p%d: '${p%d}${p%2$d}'".formatted(i + 1, i));
    String steps = lines(100, i -> "t" + i + ": {from: s0, where: *long}");
    assertRefused(
        withParams("p0: x" + doubling, "p16").replace("where:", "where: &long") + steps,
        "at most 3 MiB");
  }

  @Test
  public void parametersReferToEachOtherAHundredDeep() {
    String chain = "p0: x" + lines(3_000, i -> "p%d: '${p%d}'".formatted(i + 1, i));
    assertThat(Plans.of(withParams(chain, "p99")).steps(), hasSize(1));
    assertRefused(withParams(chain, "p100"), "at most 100 deep");
    assertRefused(withParams(chain, "p3000"), "at most 100 deep");
  }

  @Test
  public void aliasesThatDoubleOrNeverEndAreRefused() {
    String doubling = lines(24, i -> "a%d: &a%1$d [*a%d, *a%2$d]".formatted(i + 1, i));
    assertRefused(SOURCE + "params:\n  a0: &a0 [x, x]" + doubling, "aliases written out");
    assertRefused(SOURCE + "sinks: &all [*all]", "alias inside its own anchor");
  }

  @Test
  public void aChainHasTwoHundredStepsInEitherOrder() {
    IntFunction<String> set = i -> "s%d: {from: s%d, set: {y%2$d: n + 1}}".formatted(i + 1, i);
    String window = "s1: {from: s0, window: {type: fixed, size: 1m}, compute: {n: count(*)}}";
    assertThat(Plans.of(withSteps(200, i -> i == 0 ? window : set.apply(i))).steps(), hasSize(200));
    assertRefused(withSteps(201, set), "at most 200 steps");
    assertRefused(withSteps(3_000, i -> set.apply(2_999 - i)), "at most 200 steps");
  }

  @Test
  public void joinsThatDoubleARowAreRefused() {
    IntFunction<String> join =
        i -> "s%d: {from: s%d, join: {with: s%2$d, between: [0s, 0s]}}".formatted(i + 1, i);
    assertThat(Plans.of(withSteps(6, join)).steps(), hasSize(6));
    assertRefused(withSteps(40, join), "joined from at most 64");
  }

  @Test
  public void aStepMakesTwoThousandFields() {
    assertRefused(
        withSteps(1, i -> "a: {from: s0, set: {" + items(2_001, n -> "y" + n + ": x") + "}}"),
        "at most 2,000 entries");
    String ranges = items(100, n -> (n + 1) + "s");
    String sums = items(100, n -> "y" + n + ": sum(x)");
    assertRefused(
        withSteps(1, i -> "a: {from: s0, trailing: [" + ranges + "], compute: {" + sums + "}}"),
        "at most 2,000 fields");
  }

  @Test
  public void patternsThatMultiplyOrNestAreRefused() {
    assertRefused(extracting("((((a{100}){100}){100}){100}){100}"), "repeats written out");
    assertRefused(extracting("(".repeat(20_000) + ")".repeat(20_000)), "nests at most 200");
    assertThat(Plans.of(extracting("([(]{900}[]{]{900})[a{900}]{900}")).steps(), hasSize(1));
  }

  @Test
  public void constantsThatMultiplyAreLeftForTheRun() {
    String huge = "replace(".repeat(7) + "'aaaaaaa'" + ", 'a', 'aaaaaaaa')".repeat(7);
    String all = "coalesce(x, " + items(500, i -> huge) + ") LIKE " + huge;
    assertThat(Plans.of(setting(all)).steps(), hasSize(1));
  }

  @Test
  public void aLongWrongLineIsReportedAtOnce() {
    assertRefused(SOURCE + "steps: {a: " + "{a: \"b\" ".repeat(100_000), "not valid YAML");
    assertRefused(
        "sources: {s: {kafka: {topic: t, brokers: '%s'}, time: ts, lag: 1s}}"
            .formatted("localhost:1,".repeat(20_000)),
        "must be host:port");
  }

  private static void assertRefused(String job, String rule) {
    assertThat(
        assertThrows(JobException.class, () -> Plans.of(job)).getMessage(), containsString(rule));
  }

  private static String withParams(String params, String used) {
    return "params:\n  "
        + params
        + "\n"
        + SOURCE
        + "steps:\n  a: {from: s0, where: \"k = '${"
        + used
        + "}'\"}";
  }

  private static String withSteps(int count, IntFunction<String> step) {
    return SOURCE + "steps:" + lines(count, step);
  }

  private static String extracting(String pattern) {
    return setting("regexp_extract(k, '" + pattern + "')");
  }

  private static String setting(String expression) {
    return withSteps(1, i -> "a: {from: s0, set: {y: \"" + expression + "\"}}");
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n  ", "\n  ", ""));
  }

  private static String items(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(", "));
  }
}
