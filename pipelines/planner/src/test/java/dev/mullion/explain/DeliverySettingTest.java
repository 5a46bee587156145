package dev.mullion.explain;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.Test;

public class DeliverySettingTest {
  private static final String LIVE = "{generate: {}, lag: 1s}";
  private static final String TOPIC = "kafka: {brokers: 'b:1', topic: t}";

  @Test
  public void explainSaysWhichSinksAreExactlyOnce() {
    assertThat(
        explain(LIVE, TOPIC + ", delivery: exactly_once"),
        containsString("the Kafka topic t at b:1 (exactly once, as each checkpoint completes)"));
    assertThat(explain(LIVE, "file: out, delivery: exactly_once"), containsString("(exactly once"));
    assertThat(explain(LIVE, TOPIC + ", delivery: at_least_once"), containsString("at b:1."));
  }

  @Test
  public void aSinkThatHasNoChoiceSaysWhy() {
    String once = ", delivery: exactly_once";
    assertThat(refusal(LIVE, "http: {url: 'http://h'}" + once), containsString("by result_id"));
    assertThat(
        refusal(LIVE, "stdout: true" + once), containsString("only for kafka or a live file"));
    assertThat(
        refusal("{file: in.csv, time: ts}", "file: out.csv" + once),
        containsString("a finite run's file already has each row once"));
    assertThat(
        refusal(LIVE, TOPIC + ", delivery: exactly-once"), containsString("\"exactly_once\""));
  }

  private static String refusal(String source, String sink) {
    return assertThrows(JobException.class, () -> explain(source, sink)).getMessage();
  }

  private static String explain(String source, String sink) {
    String yaml = "sources: {events: %s}\nsinks: [{from: events, %s}]".formatted(source, sink);
    JobFile job = JobFile.parse(yaml, Path.of("job.yaml"), new Parameters(Map.of(), name -> null));
    return Explainer.explain(JobReader.of(job).plan()).replaceAll("\\s+", " ");
  }
}
