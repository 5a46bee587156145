package dev.mullion.run;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class MeetingSourcesTest {
  private static final String JOB =
      """
      sources:
        a: {kafka: {brokers: "127.0.0.1:1", topic: a}, time: ts, lag: 1s}
        b: {kafka: {brokers: "127.0.0.1:1", topic: b}, time: ts, lag: 1s}
        c: {kafka: {brokers: "127.0.0.1:1", topic: c}, time: ts, lag: 1s}
        d: {kafka: {brokers: "127.0.0.1:1", topic: d}, time: ts, lag: 1s}
      steps:
        merged: {from: [a, b], where: n > 0}
        counted: {from: merged, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
        joined: {from: b, key: k, join: {with: c, type: asof}}
        passed_on: {from: [c, d], where: n > 0}
      sinks:
        - {from: counted, file: counted}
        - {from: joined, file: joined}
        - {from: passed_on, file: passed}
      """;

  @Test
  public void sourcesMeetOnlyInAStepThatKeepsState() {
    JobFile job = JobFile.parse(JOB, Path.of("job.yaml"), new Parameters(Map.of(), name -> null));
    assertThat(
        MeetingSources.of(JobReader.of(job).plan()),
        is(
            Map.of(
                "a", List.of("a", "b"),
                "b", List.of("a", "b", "c"),
                "c", List.of("b", "c"),
                "d", List.of("d"))));
  }
}
