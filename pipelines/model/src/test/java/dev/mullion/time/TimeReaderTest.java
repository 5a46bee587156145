package dev.mullion.time;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.event.Event;
import java.io.ObjectInputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class TimeReaderTest {
  private static final ZoneId LONDON = ZoneId.of("Europe/London");
  private static final TimeReader ANY = TimeReader.ofAnySpelling(UTC);

  /** Commit 5caaf90 wrote the file. It is never renewed. */
  @Test
  public void theReadersInOldCheckpointsStillRead() throws Exception {
    try (var saved =
        new ObjectInputStream(getClass().getResourceAsStream("/released/time-readers.ser"))) {
      for (String written : List.of("1970-01-01 09:00:20", "20", "1/1/1970 09:00:20")) {
        assertEquals(
            Instant.ofEpochSecond(20), ((TimeReader) saved.readObject()).readExact(written));
      }
    }
  }

  @Test
  public void keepsTheDigitsBelowAMillisecondOnRequest() throws Exception {
    Instant fine = Instant.parse("2024-03-19T14:05:06.123456Z");
    for (Object value :
        List.of(
            "2024-03-19T14:05:06.123456Z",
            "2024-03-19 15:05:06,1234560009+01:00",
            "19 March 2024 14:05:06.123456",
            "1710857106123456",
            "1710857106123456000",
            new BigDecimal("1710857106.123456"),
            fine)) {
      assertEquals(value.toString(), fine, ANY.readExact(value));
    }
    assertEquals(
        fine,
        TimeReader.ofFormat("d/M/yy HH:mm:ss.SSSSSS", UTC).readExact("19/3/24 14:05:06.123456"));
    assertEquals(Instant.EPOCH.minusNanos(1), TimeReader.ofFormat("epoch_ns", UTC).readExact("-1"));
    assertEquals(0, ANY.nanosPastMillis("2024-03-19T14:05:06.12+0130"));
  }

  @Test
  public void readsEverySpellingOfOneInstant() throws Exception {
    for (String spelling :
        List.of(
            "2024-03-19T14:05:06Z",
            "2024-03-19t14:05:06z",
            " 2024-03-19 14:05:06 ",
            "2024-03-19 14:05:06,000",
            "2024-03-19T14:05:06.000999999Z",
            "2024-03-19T15:05:06+01",
            "2024-03-19T19:35:06+0530",
            "2024-03-19 09:05:06 -05:00",
            "2024-03-19 09:05:06 GMT-5",
            "2024-03-19 14:05:06 UTC",
            "2024-03-19 14:05:06 +0000 UTC",
            "2024-03-19T15:05:06+01:00[Europe/Paris]",
            "2024-03-19 10:05:06 America/New_York",
            "20240319T140506Z",
            "2024/3/19 14:05:06",
            "19/03/2024 14:05:06",
            "3/19/2024, 2:05:06\u202fPM",
            "19.03.2024 14:05:06",
            "19 March 2024 14:05:06",
            "19-MAR-2024 14:05:06",
            "March 19th, 2024 at 2:05:06 p.m.",
            "19/Mar/2024:16:05:06 +0200",
            "Tue, 19 Mar 2024 14:05:06 GMT",
            "Tue Mar 19 14:05:06 UTC 2024",
            "Tue Mar 19 2024 15:05:06 GMT+0100 (Central European Standard Time)",
            "1710857106",
            "1710857106000",
            "1710857106000999",
            "1710857106000999999",
            "1710857106,0",
            "1.710857106E9")) {
      assertEquals(spelling, millis("2024-03-19T14:05:06Z"), ANY.read(spelling));
    }
  }

  @Test
  public void readsShortAndUnusualTimes() throws Exception {
    assertEquals(millis("2024-03-09T00:00:00Z"), ANY.read("2024-03-09"));
    assertEquals(millis("2024-03-09T14:05:00Z"), ANY.read("2024-03-09T14:05Z"));
    assertEquals(millis("2024-03-10T00:00:00Z"), ANY.read("2024-03-09T24:00:00"));
    assertEquals(millis("2024-04-04T00:30:00Z"), ANY.read("04/04/2024 12:30 AM"));
    assertEquals(millis("2016-12-31T23:59:59.999Z"), ANY.read("2016-12-31T23:59:60Z"));
    assertEquals(millis("2024-01-01T00:00:02.500Z"), ANY.read(new BigDecimal("1704067202.5")));
    assertEquals(-1, ANY.read("1969-12-31T23:59:59.9999Z"));
    assertEquals(millis("+12024-01-01T00:00:00Z"), ANY.read("+12024-01-01T00:00:00Z"));
  }

  @Test
  public void agreesWithJavaTimeAroundClockChanges() throws Exception {
    Random random = new Random(1);
    for (ZoneId zone : List.of(LONDON, ZoneId.of("America/Sao_Paulo"), ZoneId.of("Pacific/Apia"))) {
      TimeReader reader = TimeReader.ofAnySpelling(zone);
      LocalDateTime local = LocalDateTime.of(2011, 1, 1, 0, 0);
      while (local.getYear() < 2013) {
        local = local.plusNanos(random.nextInt(3_000_000) * 1_000_000L);
        String text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local);
        assertEquals(text, local.atZone(zone).toInstant().toEpochMilli(), reader.read(text));
      }
    }
  }

  @Test
  public void agreesWithJavaTimeOverAllFourDigitYears() throws Exception {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      long time = random.nextLong(millis("0001-01-02T00:00:00Z"), millis("9999-12-30T00:00:00Z"));
      ZoneOffset offset = ZoneOffset.ofTotalSeconds(random.nextInt(-72, 73) * 900);
      String text =
          DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
              Instant.ofEpochMilli(time).atOffset(offset));
      assertEquals(text, time, ANY.read(text));
    }
  }

  @Test
  public void suggestsFormatsThatReadAnAmbiguousDate() throws Exception {
    assertRefused(ANY, "03/04/2024 10:00", "format to \"d/M/yyyy H:mm\" or \"M/d/yyyy H:mm\"");
    assertEquals(
        millis("2024-04-03T09:00:00Z"),
        TimeReader.ofFormat("d/M/yyyy H:mm", LONDON).read("03/04/2024 10:00"));
  }

  @Test
  public void refusesWhatCouldMeanSeveralThingsOrNothing() {
    assertRefused(ANY, "12345", "epoch_s, epoch_ms");
    assertRefused(ANY, "45304.5", "spreadsheet's day number");
    assertRefused(ANY, "20240309", "such as yyyyMMdd");
    assertRefused(ANY, "19.03.24", "the year could come first");
    assertRefused(ANY, "2024-03-19 14:05:06 CST", "format");
    assertRefused(ANY, "2024-03-19 14:05:061", "format");
    assertRefused(ANY, "yesterday", "format");
    assertRefused(ANY, "2023-02-29T00:00:00Z", "not a real time");
    assertRefused(ANY, "2024-01-01T25:00:00Z", "not a real time");
    assertRefused(ANY, "2024-01-01T00:00:00+25:00", "not a real time");
    assertRefused(ANY, "+300000-01-01T00:00:00Z", "outside the times");
    assertRefused(ANY, "1".repeat(5_000), "too long");
  }

  @Test
  public void refusesAnEpochThatASpreadsheetRoundedUnlessItsUnitIsStated() throws Exception {
    assertRefused(ANY, "1.71086E+12", "rounded by a spreadsheet");
    assertRefused(ANY, "1,71E+09", "rounded by a spreadsheet");
    long exact = 1_710_860_000_000L;
    assertEquals(exact, TimeReader.ofFormat("epoch_ms", UTC).read("1.71086E+12"));
    assertEquals(exact, ANY.read("1.71086e+12"));
    assertEquals(exact, ANY.read(new BigDecimal("1.71086e+12")));
  }

  @Test
  public void readsStatedUnitsOverTheWholeRange() throws Exception {
    TimeReader millis = TimeReader.ofFormat("epoch_ms", UTC);
    TimeReader seconds = TimeReader.ofFormat("epoch_s", UTC);
    assertEquals(12_345_000, seconds.read("12345"));
    assertEquals(-2, TimeReader.ofFormat("epoch_us", UTC).read("-1001"));
    assertEquals(Event.MIN_TIME, millis.read(BigDecimal.valueOf(Event.MIN_TIME)));
    assertEquals(Event.MAX_TIME, millis.read(BigDecimal.valueOf(Event.MAX_TIME)));
    assertRefused(millis, String.valueOf(Event.MAX_TIME + 1), "outside the times");
    assertRefused(millis, String.valueOf(Event.MIN_TIME - 1), "outside the times");
    assertRefused(seconds, "1844674407370955161", "outside the times");
    assertRefused(seconds, "1e999", "outside the times");
    assertRefused(seconds, "2024-01-01", "not a number");
  }

  @Test
  public void patternsAreStrictAndKeepAWrittenOffset() throws Exception {
    assertRefused(TimeReader.ofFormat("dd/MM/yyyy", UTC), "30/02/2024", "does not match");
    assertEquals(
        millis("2024-06-30T23:00:00Z"), TimeReader.ofFormat("yyyyMMdd", LONDON).read("20240701"));
    assertEquals(
        millis("2024-03-04T08:00:00Z"),
        TimeReader.ofFormat("dd MMM yy hh:mm a XXX", LONDON).read("04 MAR 24 10:00 am +02:00"));
  }

  @Test
  public void refusesPatternsThatCannotGiveATime() {
    for (String format :
        List.of("YYYY-MM-dd", "yyyy-mm-dd", "yyyy-MM-dd hh:mm", "%Y-%m-%d", "epoch", "HH:mm")) {
      var e =
          assertThrows(
              format, IllegalArgumentException.class, () -> TimeReader.ofFormat(format, UTC));
      assertThat(e.getMessage(), containsString(format));
    }
  }

  private static void assertRefused(TimeReader reader, String text, String says) {
    assertThat(
        assertThrows(text, BadTimeException.class, () -> reader.read(text)).getMessage(),
        containsString(says));
  }

  private static long millis(String iso) {
    return Instant.parse(iso).toEpochMilli();
  }
}
