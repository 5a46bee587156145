package dev.mullion.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.Test;

/** Times as other programs write them. */
public class TimeSpellingsTest {
  private static final TimeReader ANY = TimeReader.ofAnySpelling(UTC);

  @Test
  public void aNumberWithTwoLikelyReadingsAsksForAFormat() throws Exception {
    int year = Year.now(UTC).getValue() + 40;
    assertRefused(ANY, year + "050622", "format to yyyyMMddHH or epoch_s");
    assertEquals(Long.parseLong(year + "135622000"), ANY.read(year + "135622"));
    assertRefused(ANY, "638505795000000000", "format to dotnet_ticks or epoch_ns");
    assertReads("2000-01-01T00:00:00Z", ANY, "946684800000000000");
    assertReads(
        "2024-05-06T08:05:00.0000001Z",
        TimeReader.ofFormat("dotnet_ticks", UTC),
        "638505795000000001");
  }

  @Test
  public void aZonesNameMeansOneOffsetOrWhatItDoesInTheSourcesZone() throws Exception {
    for (String line :
        List.of(
            "Asia/Kolkata IST 06:30",
            "Europe/Dublin IST 11:00",
            "Asia/Jerusalem IST 10:00",
            "Europe/London BST 11:00",
            "Asia/Dhaka BST 06:00",
            "America/Chicago CST 18:00",
            "America/Chicago CDT 17:00",
            "Asia/Shanghai CST 04:00",
            "Asia/Manila PST 04:00",
            "UTC PST 20:00",
            "Asia/Tokyo CET 11:00",
            "UTC cest 10:00",
            "Europe/London GMT 12:00",
            "UTC GMT+02:00 10:00",
            "UTC Asia/Tokyo 03:00")) {
      String[] words = line.split(" ", -1);
      for (TimeReader reader : readersOfNames(words[0])) {
        assertReads(
            "2024-07-01T" + words[2] + ":00Z", reader, "Mon Jul 01 12:00:00 " + words[1] + " 2024");
      }
    }
    for (String line : List.of("UTC IST", "Europe/Paris BST", "Asia/Shanghai CDT", "UTC XYZ")) {
      String[] words = line.split(" ", -1);
      for (TimeReader reader : readersOfNames(words[0])) {
        assertRefused(
            reader, "Mon Jul 01 12:00:00 " + words[1] + " 2024", "names the zone \"" + words[1]);
      }
    }
  }

  @Test
  public void aNameTellsApartTheTwoTimesThatAClockChangeRepeats() throws Exception {
    TimeReader london = TimeReader.ofFormat("yyyy-MM-dd HH:mm[ z]", ZoneId.of("Europe/London"));
    assertReads("2024-10-27T00:30:00Z", london, "2024-10-27 01:30 BST");
    assertReads("2024-10-27T01:30:00Z", london, "2024-10-27 01:30 GMT");
    assertReads("2024-10-27T00:30:00Z", london, "2024-10-27 01:30");
  }

  @Test
  public void aFullNameKeepsItsSeason() throws Exception {
    TimeReader full = TimeReader.ofFormat("yyyy-MM-dd HH:mm zzzz", UTC);
    assertReads("2024-11-03T05:30:00Z", full, "2024-11-03 01:30 Eastern Daylight Time");
    assertReads("2024-11-03T06:30:00Z", full, "2024-11-03 01:30 Eastern Standard Time");
    assertReads("2024-07-01T11:00:00Z", full, "2024-07-01 12:00 Central European Standard Time");
    assertReads("2024-07-01T10:00:00Z", full, "2024-07-01 12:00 Central European Time");
    assertReads("2024-07-01T11:00:00Z", full, "2024-07-01 12:00 Irish Standard Time");
    assertReads("2024-07-01T11:00:00Z", full, "2024-07-01 12:00 British Summer Time");
    assertReads("2024-07-01T12:00:00Z", full, "2024-07-01 12:00 Greenwich Mean Time");
    assertReads("2024-07-01T02:00:00Z", full, "2024-07-01 12:00 Australian Eastern Standard Time");
    assertReads("2024-07-01T06:30:00Z", full, "2024-07-01 12:00 India Standard Time");
  }

  @Test
  public void aDateMayHaveSpacesAfterItsDotsOrNoSeparators() throws Exception {
    for (String text :
        List.of("19. 5. 2024 9:00", "2024. 5. 19. 9:00", "20240519 09:00", "20240519-09:00:00")) {
      assertReads("2024-05-19T09:00:00Z", ANY, text);
    }
    assertRefused(ANY, "6. 5. 2024 9:00", "could come first");
    assertRefused(ANY, "20122012 9:00", "is not a time");
    assertRefused(ANY, "20240519", "yyyyMMdd");
  }

  @Test
  public void aMarkedDateKeepsItsOrderInEverySpelling() throws Exception {
    for (String text :
        List.of("09:00 04/03/2024", "04/03/2024T09:00", "4. 3. 2024 9:00", "04/03 09:00")) {
      Row row = DayOrder.DAY_FIRST.mark(Row.of(Layout.of("ts"), new Object[] {text}));
      assertReads(
          "2024-03-04T09:00:00Z", TimeReader.ofAnySpelling(UTC, 2024), requireNonNull(row.get(0)));
    }
  }

  @Test
  public void anOffsetBesideANameWins() throws Exception {
    String time = "2024-05-06T09:00:01.123456789Z";
    for (String end :
        List.of("+0530 IST", "+0530 CET", "+0530 +0530", "+0530 IST m=+0.001", "IST+05:30")) {
      assertReads(time, ANY, "2024-05-06 14:30:01.123456789 " + end);
    }
    assertReads(
        "2024-05-06T09:00:00Z",
        TimeReader.ofFormat("yyyy-MM-dd HH:mm Z z", UTC),
        "2024-05-06 14:30 +0530 IST");
  }

  @Test
  public void readsEachFormOfMongoDbsDate() throws Exception {
    for (Object date :
        List.of("1970-01-01T00:00:01.5Z", new BigDecimal(1500), Map.of("$numberLong", "1500"))) {
      assertReads("1970-01-01T00:00:01.5Z", ANY, Map.of("$date", date));
    }
    assertRefused(ANY, Map.of("day", "2024-01-01"), "is not a time");
  }

  @Test
  public void aSpreadsheetsDaysAreLocalAndKeepTheirHourWhenRounded() throws Exception {
    TimeReader excel = TimeReader.ofFormat("excel", ZoneId.of("Europe/London"));
    for (String days : List.of("45418.08333", "45418,0833333333", "45418.083333333336")) {
      assertReads("2024-05-06T01:00:00Z", excel, days);
    }
    assertReads("2024-05-06T11:00:00.250Z", excel, "45418.5000028935");
    assertReads("1900-01-01T00:00:00Z", excel, "1");
    assertReads("1900-03-01T00:00:00Z", excel, "61");
    for (String days : List.of("0.5", "60", "1714986001", "1e999")) {
      assertRefused(excel, days, "not the number of a day");
    }
  }

  @Test
  public void aPatternWithNoDayGivesTheFirst() throws Exception {
    assertReads("2024-03-01T00:00:00Z", TimeReader.ofFormat("MMM yyyy", UTC), "Mar 2024");
    assertReads("2024-04-01T00:00:00Z", TimeReader.ofFormat("yyyy-'Q'Q", UTC), "2024-Q2");
    assertReads("2024-01-01T00:00:00Z", TimeReader.ofFormat("yyyy", UTC), "2024");
    for (String slip : List.of("yyyy-mm", "yyyy-MM HH:mm", "MM", "yyyy-dd")) {
      assertThrows(slip, IllegalArgumentException.class, () -> TimeReader.ofFormat(slip, UTC));
    }
  }

  @Test
  public void aStatedYearServesOnlyTimesWithoutOne() throws Exception {
    TimeReader reader = TimeReader.ofAnySpelling(UTC, 2024);
    for (String text :
        List.of("Feb 29 09:00:01", "29 Feb 09:00:01", "29.02. 09:00:01", "2/29 09:00:01")) {
      assertReads("2024-02-29T09:00:01Z", reader, text);
      assertRefused(ANY, text, "year: 2024");
    }
    assertReads("2020-05-06T09:00:00Z", reader, "May 6 2020 09:00");
    assertRefused(reader, "05/06 09:00", "could come first");
    assertReads("2024-02-29T09:00:00Z", TimeReader.ofFormat("MMdd HH:mm", UTC, 2024), "0229 09:00");
    for (String format : List.of("yyyy-MM-dd", "epoch_s")) {
      assertThrows(IllegalArgumentException.class, () -> TimeReader.ofFormat(format, UTC, 2024));
    }
  }

  @Test
  public void readingBytesAgreesWithReadingText() throws Exception {
    List<String> seeds =
        List.of(
            "2024-03-31T01:30:06.123456789+01:00",
            "2024-03-31 01:30:06.5",
            "1969-12-31T23:59:59.9999Z",
            "2024-02-29 14:05",
            "2024-02-29",
            "1710857106",
            "2064050622",
            "1710857106123",
            "1710857106123456",
            "1710857106123456789",
            "638505795000000000");
    Random random = new Random(3);
    int taken = 0;
    for (TimeReader reader :
        List.of(
            TimeReader.ofAnySpelling(ZoneId.of("Europe/London")),
            TimeReader.ofFormat("epoch_ms", UTC))) {
      for (int i = 0; i < 20_000; i++) {
        StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
        text.setCharAt(
            random.nextInt(text.length()), "0123456789-:.,TZ+ ".charAt(random.nextInt(18)));
        text.setLength(
            text.length() - (random.nextInt(4) == 0 ? random.nextInt(text.length()) : 0));
        long nanos = reader.epochNanos(("x" + text).getBytes(UTF_8), 1, text.length());
        if (nanos != TimeReader.UNSURE) {
          taken++;
          assertEquals(
              text.toString(), reader.readExact(text.toString()), Instant.EPOCH.plusNanos(nanos));
        }
      }
    }
    assertThat(taken, greaterThan(8_000));
  }

  @Test
  public void readersAreEqualIfTheirSettingsAre() {
    assertEquals(readersOfNames("Asia/Tokyo"), readersOfNames("Asia/Tokyo"));
    for (int i = 0; i < 2; i++) {
      assertNotEquals(readersOfNames("Asia/Tokyo").get(i), readersOfNames("UTC").get(i));
    }
    assertNotEquals(ANY, TimeReader.ofAnySpelling(UTC, 2024));
  }

  private static List<TimeReader> readersOfNames(String zone) {
    return List.of(
        TimeReader.ofAnySpelling(ZoneId.of(zone)),
        TimeReader.ofFormat("EEE MMM dd HH:mm:ss z yyyy", ZoneId.of(zone)));
  }

  private static void assertReads(String iso, TimeReader reader, Object value) throws Exception {
    assertEquals(value.toString(), Instant.parse(iso), reader.readExact(value));
  }

  private static void assertRefused(TimeReader reader, Object value, String says) {
    assertThat(
        assertThrows(value.toString(), BadTimeException.class, () -> reader.read(value))
            .getMessage(),
        containsString(says));
  }
}
