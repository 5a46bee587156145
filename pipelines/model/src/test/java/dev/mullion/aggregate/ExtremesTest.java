package dev.mullion.aggregate;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.expr.Type;
import dev.mullion.row.BadValueException;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.Test;

public class ExtremesTest {
  private static List<Object> results(Run run, Object... values) {
    var events = run.events(List.of(values));
    List<Object> inOrder = run.results(run.accumulate(events));
    for (int seed = 0; seed < 20; seed++) {
      assertEquals(inOrder, run.results(run.scrambled(events, new Random(seed))));
    }
    return inOrder;
  }

  private static Run overTimeField(String format) {
    Type type = Type.ANY.readBy(TimeReader.ofFormat(format, UTC));
    return new Run(
        Compute.builder(UTC, field -> type)
            .add("last", "max(x)")
            .add("span", "seconds_between(min(x), max(x))")
            .build());
  }

  @Test
  public void timesAreOrderedAsInstants() {
    Instant fine = Instant.parse("2024-03-10T00:00:00.000001Z");
    assertEquals(
        List.of(Instant.parse("2024-03-09T00:00:00Z"), fine),
        results(new Run("min(x)", "max(x)"), "9 March 2024", "2024-03-10T08:00+09:00", "NA", fine));
  }

  @Test
  public void theTimeFieldIsReadInItsFormat() {
    assertEquals(
        List.of(Instant.parse("2024-02-01T00:00:00Z"), BigDecimal.valueOf(86_400)),
        results(overTimeField("ddMMyyyy"), "31012024", "01022024"));
  }

  @Test
  public void aTimeFieldMayBeAnObject() {
    Type type = Type.ANY.readBy(TimeReader.ofAnySpelling(UTC));
    Run run = new Run(Compute.builder(UTC, field -> type).add("last", "max(x)").build());
    assertEquals(
        List.of(Instant.parse("2024-03-02T00:00:00Z")),
        results(
            run, Map.of("$date", "2024-03-02T00:00:00Z"), Map.of("$date", "2024-03-01T00:00:00Z")));
  }

  @Test
  public void anEpochNumberStaysANumber() {
    assertEquals(
        List.of(BigDecimal.valueOf(100), BigDecimal.valueOf(80)),
        results(overTimeField("epoch_s"), "20", "100"));
  }

  @Test
  public void textIsOrderedByCharacterOnlyIfCast() {
    assertEquals(
        List.of("9", BigDecimal.TEN),
        results(new Run("max(CAST(x AS VARCHAR))", "max(trim(x))"), "9", "10"));
    var thrown = assertThrows(BadValueException.class, () -> results(new Run("max(x)"), "twelve"));
    assertThat(thrown.getMessage(), containsString("CAST(x AS VARCHAR)"));
  }

  @Test
  public void numbersAmongTimesRejectTheResult() {
    var thrown =
        assertThrows(BadValueException.class, () -> results(new Run("max(x)"), "9", "2024-01-05"));
    assertThat(thrown.getMessage(), containsString("max(x) is [9,\"2024-01-05T00:00:00Z\"]"));
  }

  /** Savepoints hold the inputs of waiting events, so their number is fixed. */
  @Test
  public void besideASumItSharesThatOneInput() {
    for (Run run : List.of(new Run("max(x)", "sum(x)"), new Run("sum(x)", "max(x)"))) {
      assertEquals("[7]", run.events(List.of("7")).get(0).value().toString());
      assertThrows(BadValueException.class, () -> run.events(List.of("2024-01-05")));
    }
  }
}
