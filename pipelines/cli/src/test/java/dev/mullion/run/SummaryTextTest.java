package dev.mullion.run;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.endsWith;

import java.time.Duration;
import java.util.List;
import org.junit.Test;

public class SummaryTextTest {
  @Test
  public void aStoppedStepAddsUpWhicheverCountIsTheNewer() {
    assertThat(closing(12, 9), endsWith("12 in = 9 used + 1 late + 2 on their way; 4 out"));
    assertThat(closing(10, 9), endsWith("10 in = 9 used + 1 late; 4 out"));
    assertThat(closing(7, 9), endsWith("7 in + 3 since that count = 9 used + 1 late; 4 out"));
  }

  private static String closing(long read, long used) {
    var step = new Summary.StepCounts("step", read, used, 0, 1, 0, 4, 0, 0, 0, 0);
    return SummaryText.closing(
        new Summary(List.of(), List.of(step), List.of()), "Stopped after", Duration.ZERO);
  }
}
