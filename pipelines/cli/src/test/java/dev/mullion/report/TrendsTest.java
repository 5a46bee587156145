package dev.mullion.report;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import dev.mullion.job.Parameters;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.Test;

public class TrendsTest {
  private static final Layout LAYOUT = Layout.of("key", "label", "n");
  private static final Cells CELLS = new Cells(ZoneOffset.UTC, Parameters.none().redactor());

  private final Trends trends =
      new Trends(KeyFields.of(List.of("key")), List.of("label", "n"), false);

  private void add(String key, long time, String n) {
    trends.add(
        List.of(Event.onTime(Row.of(LAYOUT, key, "text", new BigDecimal(n)), time, Position.NONE)));
  }

  @Test
  public void aLongRunIsCutCoarselyAndKeepsItsSpike() {
    for (int second = 0; second < 86_400; second++) {
      add("a", second * 1_000L, second == 5_000 ? "99" : "1");
    }
    Page.Charts charts = trends.digest(CELLS);
    assertThat(charts.caption(), is("Each point is the highest value in 5m."));
    assertThat(charts.times(), hasSize(288));
    assertThat(charts.fields(), hasSize(1));
    assertThat(charts.fields().get(0).lines().get(0).indexOf(99.0), is(5_000 / 300));
  }

  @Test
  public void aHeavyKeyOutlastsAFloodOfLightOnes() {
    for (int i = 0; i < 50_000; i++) {
      add(i % 500 == 0 ? "heavy" : "k" + i, i / 500, i % 500 == 0 ? "-5" : "1");
    }
    Page.Charts charts = trends.digest(CELLS);
    assertThat(charts.keys(), hasSize(Trends.SHOWN_KEYS));
    assertThat(charts.keys().get(0), is("heavy"));
    assertThat(charts.fields().get(0).lines().get(0), everyItem(is(-5.0)));
    assertThat(charts.caption(), containsString("an estimate"));
  }

  @Test
  public void whatNoAxisCanHoldIsLeftOut() {
    add("a", Event.MAX_TIME, "1");
    add("a", 0, "1e400");
    assertThat(trends.digest(CELLS).fields(), empty());
  }
}
