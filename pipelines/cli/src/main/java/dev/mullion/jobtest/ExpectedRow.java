package dev.mullion.jobtest;

import dev.mullion.job.Setting;
import dev.mullion.row.Json;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row that a test expects. Only the fields that it lists are compared. */
final class ExpectedRow {
  /** As in {@code ~3.33}: equal once rounded to as many places. */
  private static final Pattern ROUGHLY = Pattern.compile("~-?\\d+(\\.\\d+)?");

  private final Setting written;
  private final Map<String, @Nullable Object> fields;
  private final ZoneId zone;

  ExpectedRow(Setting written, ZoneId zone) {
    this.written = written;
    this.fields = YamlValues.fieldsOf(written);
    this.zone = zone;
  }

  String location() {
    return written.location();
  }

  /** One phrase for each listed field in which {@code row} differs. */
  List<String> differencesFrom(Row row) {
    List<String> differences = new ArrayList<>();
    fields.forEach(
        (name, expected) -> {
          Object actual = row.get(name);
          if (!matches(expected, actual)) {
            differences.add(
                name + " is " + Json.text(actual, zone) + ", not " + Json.text(expected, zone));
          }
        });
    return differences;
  }

  @Override
  public String toString() {
    return Json.text(fields, zone);
  }

  private boolean matches(@Nullable Object expected, @Nullable Object actual) {
    if (expected == null || actual == null) {
      return expected == null && actual == null;
    }
    if (expected instanceof Map<?, ?> members) {
      Row holder = Row.of(Layout.of("it"), actual);
      return actual instanceof Map<?, ?>
          && members.entrySet().stream()
              .allMatch(member -> matches(member.getValue(), holder.get("it." + member.getKey())));
    }
    if (expected instanceof List<?> items) {
      return actual instanceof List<?> found
          && found.size() == items.size()
          && IntStream.range(0, items.size()).allMatch(i -> matches(items.get(i), found.get(i)));
    }
    if (actual instanceof BigDecimal number) {
      return matchesNumber(expected, number);
    }
    if (actual instanceof Instant time) {
      return matchesTime(expected, time);
    }
    return Values.text(expected, zone).equals(Values.text(actual, zone));
  }

  private static boolean matchesNumber(Object expected, BigDecimal actual) {
    if (expected instanceof String text && ROUGHLY.matcher(text).matches()) {
      BigDecimal rough = new BigDecimal(text.substring(1));
      return actual.setScale(rough.scale(), RoundingMode.HALF_UP).compareTo(rough) == 0;
    }
    return expected instanceof BigDecimal number
        ? number.compareTo(actual) == 0
        : expected.equals(actual.toPlainString());
  }

  private boolean matchesTime(Object expected, Instant actual) {
    try {
      return TimeReader.ofAnySpelling(zone).readExact(expected).equals(actual);
    } catch (BadTimeException notATime) {
      return false;
    }
  }
}
