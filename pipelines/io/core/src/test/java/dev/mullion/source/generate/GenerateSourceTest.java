package dev.mullion.source.generate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.job.JobException;
import dev.mullion.row.Row;
import dev.mullion.source.sequence.Mark;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.Rule;
import org.junit.Test;

public class GenerateSourceTest {
  @Rule public final SampleFolder files = new SampleFolder();

  @Test
  public void theSeedAloneDecidesTheOrders() {
    assertEquals(events("count: 50, seed: 3"), events("count: 50, seed: 3"));
    assertNotEquals(events("count: 50, seed: 3"), events("count: 50, seed: 4"));
  }

  @Test
  public void followsRateKeysAndDisorder() {
    List<Event<Row>> events =
        events("count: 2000, rate: 4, keys: 7, disorder: 20ms, start: 1970-01-01");
    assertEquals(2_000, events.size());
    assertEquals(7, events.stream().map(event -> event.value().get("user")).distinct().count());
    LongSummaryStatistics delays =
        events.stream()
            .mapToLong(event -> (event.position().offset() - 1) * 250 - event.time())
            .summaryStatistics();
    assertEquals(0, delays.getMin());
    assertEquals(20, delays.getMax());
  }

  @Test
  public void isABatchAReplayOrLive() {
    assertEquals(Timing.Kind.BATCH, source("generate: {count: 1}").timing().kind());
    assertEquals(
        Timing.Kind.REPLAY,
        source("{generate: {count: 1}, replay: true, lag: 1s}").timing().kind());
    assertEquals(Timing.Kind.LIVE, source("{generate: {}, lag: 1s}").timing().kind());
    assertThrows(JobException.class, () -> source("generate: {}"));
  }

  @Test
  public void aPacedOrderNeverComesBeforeItsTime() {
    Orders orders = new Orders(1, 50, 1, 0, System.currentTimeMillis());
    try (var cursor = new OrderSequence("g", orders, 4, true, null).open(Mark.START, Mark.END)) {
      for (int i = 0; i < 4; i++) {
        assertEquals(orders.order(i), cursor.next());
        assertTrue(orders.dueMillis(i) <= System.currentTimeMillis());
      }
    }
  }

  @Test
  public void anUnknownFieldListsTheKnownOnes() {
    var demand = SampleFolder.demand(false, "price");
    assertThat(
        assertThrows(JobException.class, () -> source("generate: {count: 1}").check(demand))
            .getMessage(),
        containsString("amount"));
  }

  private List<Event<Row>> events(String settings) {
    return SampleFolder.scan(source("generate: {" + settings + "}"), SampleFolder.demand(true))
        .events();
  }

  private GenerateSource source(String yaml) {
    return new GenerateSource(files.settings(yaml), SampleFolder.CONTEXT);
  }
}
