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
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Test;

public class TrendsTest {
  private static final Layout LAYOUT = Layout.of("key", "label", "n");
  private static final CellText CELLS = new CellText(ZoneOffset.UTC, Parameters.none().redactor());

  private final Trends trends =
      new Trends(KeyFields.of(List.of("key")), List.of("label", "n"), time -> time, ZoneOffset.UTC);

  private void add(String key, long time, String n) {
    trends.add(
        List.of(Event.onTime(Row.of(LAYOUT, key, "text", new BigDecimal(n)), time, Position.NONE)));
  }

  @Test
  public void aLongRunIsCutCoarselyAndKeepsItsSpike() {
    for (int second = 0; second < 86_400; second++) {
      add("a", second * 1_000L, second == 5_000 ? "99" : "1");
    }
    ReportPage.Charts charts = trends.digest(CELLS);
    assertThat(charts.caption(), is("Each point is the highest value in 5m."));
    assertThat(charts.times(), hasSize(288));
    assertThat(charts.fields(), hasSize(1));
    assertThat(charts.fields().get(0).lines().get(0).indexOf(99.0), is(5_000 / 300));
  }

  @Test
  public void aHeavyKeyOutlastsAFloodOfLightOnes() {
    for (int i = 0; i < 50_000; i++) {
      add(i % 500 == 0 ? "heavy" : "k" + i, i / 500, i % 500 == 0 ? "5" : "1");
    }
    ReportPage.Charts charts = trends.digest(CELLS);
    assertThat(charts.keys(), hasSize(Trends.SHOWN_KEYS));
    assertThat(charts.keys().get(0), is("heavy"));
    assertThat(charts.fields().get(0).lines().get(0), everyItem(is(5.0)));
    assertThat(charts.caption(), containsString("an estimate"));
  }

  @Test
  public void theLargestKeysDoNotIncludeTheMostNegative() {
    add("refunds", 0, "-1000");
    for (int i = 1; i <= Trends.SHOWN_KEYS; i++) {
      add("k" + i, 0, Integer.toString(i));
    }

    assertThat(trends.digest(CELLS).keys(), is(List.of("k1", "k2", "k3", "k4", "k5", "k6")));
  }

  @Test
  public void cutsOfADayBeginAtMidnightInTheJobsZone() {
    ZoneId zone = ZoneId.of("Australia/Sydney");
    Trends days = new Trends(KeyFields.of(List.of()), List.of("n"), time -> time, zone);
    ZonedDateTime first = LocalDate.of(2024, 1, 1).atStartOfDay(zone);
    for (int hour = 0; hour < 24 * 300; hour++) {
      long time = first.plusHours(hour).toInstant().toEpochMilli();
      days.add(List.of(Event.onTime(Row.of(LAYOUT, "a", "", BigDecimal.ONE), time, Position.NONE)));
    }

    assertThat(
        days.digest(CELLS).times(),
        is(
            IntStream.range(0, 300)
                .mapToObj(day -> first.plusDays(day).toInstant().toEpochMilli())
                .toList()));
  }

  @Test
  public void whatNoAxisCanHoldIsLeftOut() {
    add("a", Event.MAX_TIME, "1");
    add("a", 0, "1e400");
    assertThat(trends.digest(CELLS).fields(), empty());
  }
}
