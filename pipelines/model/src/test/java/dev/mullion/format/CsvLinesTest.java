package dev.mullion.format;

import static org.junit.Assert.assertEquals;

import dev.mullion.row.Layout;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class CsvLinesTest {
  private final CsvLines csv = new CsvLines(',', ZoneId.of("Europe/Paris"), true);

  @Test
  public void quotesOnlyWhereNeeded() {
    assertEquals(
        "a,,\"b,c\",\"say \"\"hi\"\"\",\"x\ny\"", line("a", null, "b,c", "say \"hi\"", "x\ny"));
  }

  @Test
  public void formulasStayText() {
    assertEquals(
        "'=1+1,'@SUM(A1),'-2+3,'+cmd,' =1,'-E1",
        line("=1+1", "@SUM(A1)", "-2+3", "+cmd", " =1", "-E1"));
    assertEquals("'=name", csv.header(Layout.of("=name")));
  }

  @Test
  public void negativeNumbersStayNumbers() {
    assertEquals(
        "-1200,-2.5,-1e-3,\"-1,25\"", line(new BigDecimal("-1.2e3"), "-2.5", "-1e-3", "-1,25"));
  }

  @Test
  public void formulasCanBeLeftAsTheyAre() {
    assertEquals(
        "=1+1,@x,\"-a,b\"",
        new CsvLines(',', ZoneOffset.UTC, false).join(List.of("=1+1", "@x", "-a,b")));
  }

  @Test
  public void numbersAreWrittenAsTheirPlainText() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(30) - 4);
      assertEquals("é," + number.toPlainString(), line("é", number));
    }
  }

  @Test
  public void timesHaveTheZonesOffset() {
    assertEquals("1970-01-01T01:00:00+01:00", line(Instant.EPOCH));
  }

  @Test
  public void aLoneNullIsNotAnEmptyLine() {
    assertEquals("\"\"", line((Object) null));
  }

  private String line(Object... values) {
    return csv.join(Arrays.asList(values));
  }
}
