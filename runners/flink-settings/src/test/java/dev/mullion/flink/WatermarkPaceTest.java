package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

public class WatermarkPaceTest {
  private long now;
  private long blocked;
  private final WatermarkPace pace = new WatermarkPace(() -> blocked, now);

  @Test
  public void aJobThatKeepsUpPassesEveryWatermark() {
    assertThat(passedOf(4, 10), contains(50L, 100L, 150L, 200L));
  }

  @Test
  public void aJobThatIsBehindPassesFourASecondUntilItHasCaughtUp() {
    assertThat(passedOf(10, 40), contains(250L, 500L));
    assertThat(passedOf(2, 0), contains(550L, 600L));
  }

  @Test
  public void aWaitCountsBeforeItHasEnded() {
    assertThat(pace.passes(50, true), is(false));
    assertThat(pace.passes(250, true), is(true));
  }

  @Test
  public void aClockThatIsSetBackHoldsNothing() {
    now = -60_000;

    assertThat(passedOf(1, 0), contains(-59_950L));
  }

  /** Offers a watermark every 50 ms, of which the task was blocked for so many. */
  private List<Long> passedOf(int watermarks, long blockedMillis) {
    List<Long> passed = new ArrayList<>();
    for (int i = 0; i < watermarks; i++) {
      now += 50;
      blocked += blockedMillis;
      if (pace.passes(now, false)) {
        passed.add(now);
      }
    }
    return passed;
  }
}
