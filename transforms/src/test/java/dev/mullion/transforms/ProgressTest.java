package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.event.Event;
import org.junit.Test;

public class ProgressTest {
  private final Progress open = Progress.of(null).seeing(5).admitting(9);

  @Test
  public void followsTheWatermarkUntilItsWindowsHaveExpired() {
    assertThat(Progress.of(null).mustFollow(), is(false));
    assertThat(open.seeing(9).mustFollow(), is(true));
    assertThat(open.seeing(10).mustFollow(), is(false));
    assertThat(open.admitting(Long.MAX_VALUE).seeing(Event.MAX_TIME).mustFollow(), is(false));
  }

  @Test
  public void aRestoreDoesNotMoveTheWatermarkBack() {
    assertThat(Progress.of(open.seeing(10).saved()).seeing(Event.MIN_TIME).watermark(), is(10L));
  }
}
