package dev.mullion.row;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.Test;

public class TimeTextTest {
  @Test
  public void itWritesWhatTheJdksFormatterDoes() {
    Random random = new Random(17);
    Map<String, Integer> fractions =
        Map.of("", 0, ".SSS", 7_000_000, ".SSSSSS", 120_000, ".SSSSSSSSS", 999_999_999);
    for (String name : List.of("Z", "UTC", "-03:30", "Europe/Amsterdam", "Pacific/Apia")) {
      ZoneId zone = ZoneId.of(name);
      fractions.forEach(
          (pattern, nanos) -> {
            DateTimeFormatter oracle =
                new DateTimeFormatterBuilder()
                    .append(DateTimeFormatter.ISO_LOCAL_DATE)
                    .appendPattern("'T'HH:mm:ss" + pattern)
                    .appendOffsetId()
                    .toFormatter(Locale.ROOT);
            for (int i = 0; i < 500; i++) {
              // From seconds to a hundred thousand years either side of 1970.
              Instant time =
                  Instant.ofEpochSecond(random.nextLong() >> (21 + random.nextInt(40)), nanos);
              assertThat(TimeText.of(time, zone), is(oracle.format(time.atZone(zone))));
            }
          });
    }
  }
}
