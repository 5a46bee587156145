package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import org.junit.Test;

public class FillLimitTest {
  @Test
  public void aFillOfOverAMillionWindowsIsRefusedOnItsOwnLine() {
    String job =
        """
        sources: {events: {generate: {count: 1}}}
        steps:
          counts:
            from: events
            window: {type: fixed, size: 1s}
            fill: %s
            compute: {n: count(*)}
        """;
    Plans.of(job.formatted("11d"));

    assertThat(
        assertThrows(JobException.class, () -> Plans.of(job.formatted("3650d"))).getMessage(),
        stringContainsInOrder(
            "job.yaml:6: ", "fill (3650d)", "1,000,000 times size (1s)", "at most 11d13h46m40s"));
  }
}
