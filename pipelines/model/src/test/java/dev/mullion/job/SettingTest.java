package dev.mullion.job;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;

public class SettingTest {
  private final Parameters parameters =
      new Parameters(
          Map.of("given", "in.csv", "odd", "a: [b}, ${c}"), Map.of("TOKEN", "s3cr3t/+x")::get);

  private Settings parse(String yaml) {
    Settings all = YamlFile.parse(yaml, Path.of("jobs/job.yaml"), parameters).settings();
    all.find("params").map(Setting::settings).ifPresent(parameters::declare);
    return all;
  }

  private Setting value(String yaml) {
    return parse("x: " + yaml).require("x");
  }

  private static String refusal(ThrowingRunnable reading) {
    return assertThrows(JobException.class, reading).getMessage();
  }

  @Test
  public void valuesStayAsWritten() {
    assertThat(value("[no, on, 007, 1e3, null]").toString(), is("[no, on, 007, 1e3, null]"));
  }

  @Test
  public void readsAFileWithAByteOrderMarkAndCrLf() {
    assertThat(
        parse("\uFEFFa: 1\r\nb: 2\r\n").only("a", "b").require("b").location(),
        is("jobs/job.yaml:2"));
  }

  @Test
  public void anUnknownKeyNamesItsLineAndTheNearest() {
    assertThat(
        refusal(() -> parse("key: a\nwindw: b").only("key", "window")),
        is("jobs/job.yaml:2: unknown key \"windw\"; did you mean \"window\"?"));
  }

  @Test
  public void aKeyGivenTwiceIsRefused() {
    assertThat(refusal(() -> parse("a: 1\na: 2")), containsString(":2: \"a\" is given twice"));
  }

  @Test
  public void theUsualYamlSlipsGetTheirFix() {
    assertThat(refusal(() -> parse("a:\n\tb: 1")), containsString("not tabs"));
    assertThat(refusal(() -> parse("a: {file: ${x}}")), containsString("in quotes"));
    assertThat(refusal(() -> parse("a: \"unit price\" > 0")), containsString("quoted whole"));
    assertThat(
        refusal(() -> value("{p: percentile(x, 0.5)}").settings()), containsString("in quotes"));
  }

  @Test
  public void refusesHalfOfASurrogatePair() {
    assertThat(value("\"\\U0001f600\"").text(), is("\ud83d\ude00"));
    assertThat(refusal(() -> value("\"a\\ud83d\"").text()), containsString("half of a surrogate"));
  }

  @Test
  public void readsDurations() {
    assertThat(value("1h30m").duration(), is(Duration.ofMinutes(90)));
    assertThat(value("-1m250ms").signedDuration(), is(Duration.ofMillis(-60_250)));
    assertThat(value("2w").duration(), is(Duration.ofDays(14)));
    assertThat(value("3mo").span().months(), is(3));
  }

  @Test
  public void refusesWhatIsNotADuration() {
    assertThat(
        refusal(() -> value("30").duration()), containsString("x \"30\" needs a unit, as in 30s"));
    assertThat(refusal(() -> value("1.5h").duration()), containsString("is not a duration"));
    assertThat(refusal(() -> value("-1s").duration()), containsString("must not be negative"));
    assertThat(refusal(() -> value("1mo").duration()), containsString("use 30d"));
    assertThat(refusal(() -> value("999999999999999999w").duration()), containsString("too long"));
  }

  @Test
  public void aTimeWithoutAnOffsetIsInTheZone() {
    ZoneId tokyo = ZoneId.of("Asia/Tokyo");
    assertThat(value("2024-01-02 09:00").instant(tokyo), is(Instant.parse("2024-01-02T00:00:00Z")));
    assertThat(
        value("2024-01-02T09:00:00Z").instant(tokyo), is(Instant.parse("2024-01-02T09:00:00Z")));
  }

  @Test
  public void aParameterIsOnlyEverText() {
    assertThat(value("${odd}").text(), is("a: [b}, ${c}"));
    assertThat(value("$${given} ${given}").text(), is("${given} in.csv"));
  }

  @Test
  public void aParameterWithNoValueIsRefused() {
    assertThat(refusal(() -> value("${size}").text()), containsString("--set size=VALUE"));
    assertThat(refusal(() -> value("${env:NONE}").text()), containsString("NONE is not set"));
    assertThat(
        refusal(() -> parse("params: {a: '${b}', b: '${a}'}\nx: ${a}").require("x").text()),
        containsString("defined by itself"));
  }

  @Test
  public void aPathStartsWhereItsBeginningWasWritten() {
    Settings job =
        parse("params: {dir: data}\na: in.csv\nb: ${given}\nc: ${dir}/${given}\nd: /in.csv");
    assertThat(job.require("a").path(), is(Path.of("jobs/in.csv")));
    assertThat(job.require("b").path(), is(Path.of("in.csv")));
    assertThat(job.require("c").path(), is(Path.of("jobs/data/in.csv")));
    assertThat(job.require("d").path(), is(Path.of("/in.csv")));
  }

  @Test
  public void aValueFromTheEnvironmentNeverPrints() {
    Setting header = parse("params: {t: '${env:TOKEN}'}\nx: Bearer ${t}").require("x");
    assertThat(header.secret().reveal(), is("Bearer s3cr3t/+x"));
    assertThat(header.secret().toString(), is("Bearer ${env:TOKEN}"));
    assertThat(refusal(header::flag), containsString("\"Bearer ${env:TOKEN}\" must be"));
    assertThat(
        parameters.redactor().redact("s3cr3t/+x, or s3cr3t%2F%2Bx in a URL"),
        is("${env:TOKEN}, or ${env:TOKEN} in a URL"));
  }
}
