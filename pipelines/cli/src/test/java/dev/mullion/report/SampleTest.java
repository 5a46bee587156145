package dev.mullion.report;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;

import dev.mullion.job.Parameters;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.Test;

public class SampleTest {
  @Test
  public void keepsTheLastFewRowsInEventOrderAndCutsLongText() {
    var sample = new Sample(2);
    for (int i = 0; i < 100; i++) {
      int time = i * 37 % 100;
      Row row = Row.of(Layout.of("time", "text"), Integer.toString(time), "x".repeat(1_000));
      sample.add(List.of(Event.onTime(row, time, Position.NONE)));
    }
    ReportPage.Rows rows =
        sample.digest(new CellText(ZoneOffset.UTC, Parameters.none().redactor()));
    assertThat(rows.total(), is(100L));
    assertThat(rows.rows().stream().map(row -> row.get(0)).toList(), contains("98", "99"));
    assertThat(rows.rows().get(0).get(1), is("x".repeat(300) + "..."));
  }
}
