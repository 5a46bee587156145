package dev.mullion.init;

import static java.time.ZoneOffset.UTC;

import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.DayOrder;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fields that most likely hold each event's time.
 *
 * @param extras the {@code format} or the {@code year} that the data does not state, if any
 * @param rank higher for a likelier guess
 */
record TimeGuess(List<String> fields, Map<String, Object> extras, int rank) {
  /** Whether the day or the month comes first is left to the source, which sees the whole file. */
  private static final TimeReader ANY =
      TimeReader.ofAnySpelling(UTC)
          .settledBy(shown -> Objects.requireNonNullElse(shown, DayOrder.DAY_FIRST));

  private static final List<String> FORMATS =
      List.of(
          "yyyyMMddHHmmss",
          "yyyyMMddHHmm",
          "yyyyMMddHH",
          "yyyyMMdd",
          "yyyy-MM",
          "dotnet_ticks",
          "excel");
  private static final long IN_1970 = 0;
  private static final long IN_2100 = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();

  private static final Pattern BEST_NAME =
      Pattern.compile("(?i)[@_]?(event.?)?(ts|time|timestamp|date.?time)");
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(?i).*(time|date|stamp|epoch|ticks|created|when|hour|day|month).*|(.*[._ ])?(t|ts|at|dt)");
  private static final Pattern OTHER_TIME =
      Pattern.compile("(?i).*(birth|dob|expir|updated|modified|due|last|end).*");
  private static final Pattern CLOCK =
      Pattern.compile("(?i) *\\d\\d?:\\d\\d(:\\d\\d([.,]\\d+)?)?( ?[ap]m|z)? *");
  private static final Pattern LIKE_A_TIME =
      Pattern.compile("\\d[-/. ]\\d.{0,12}\\d:\\d\\d|^\\d\\d?([-/.])\\d\\d?\\1\\d\\d$");
  private static final Pattern NO_YEAR =
      Pattern.compile("[A-Z][a-z]{2} +\\d\\d? \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?");

  static Optional<TimeGuess> of(List<Row> rows) {
    Map<String, List<Object>> columns = FieldProfile.columnsOf(rows);
    columns.values().removeIf(values -> 2 * values.size() < rows.size());
    Optional<String> clock =
        columns.entrySet().stream()
            .filter(
                column ->
                    most(column.getValue(), value -> CLOCK.matcher(value.toString()).matches()))
            .map(Map.Entry::getKey)
            .findFirst();
    List<TimeGuess> guesses = new ArrayList<>();
    columns.forEach((name, values) -> ofColumn(name, values, clock).ifPresent(guesses::add));
    return guesses.stream().max(Comparator.comparingInt(TimeGuess::rank));
  }

  static boolean isTime(@Nullable Object value) {
    return value != null && millisOf(ANY, value).isPresent();
  }

  /** The value of the source's {@code time}. */
  Object setting() {
    Object field = fields.size() == 1 ? fields.get(0) : fields;
    if (extras.isEmpty()) {
      return field;
    }
    Map<String, Object> setting = new LinkedHashMap<>(Map.of("field", field));
    setting.putAll(extras);
    return setting;
  }

  private static Optional<TimeGuess> ofColumn(
      String name, List<Object> values, Optional<String> clock) {
    boolean isNamedSo = TIME_NAME.matcher(name).matches();
    int rank =
        (BEST_NAME.matcher(name).matches() ? 2 : 0)
            + (isNamedSo ? 1 : 0)
            - (OTHER_TIME.matcher(name).matches() ? 2 : 0);
    if (most(values, TimeGuess::isTime)) {
      // An id may lie among the epoch times by chance.
      if (most(values, value -> value instanceof BigDecimal || Values.readsAsNumber(value))) {
        return Optional.of(new TimeGuess(List.of(name), Map.of(), rank + (isNamedSo ? 3 : -2)));
      }
      boolean isDate =
          most(values, value -> Values.isText(value) && !value.toString().contains(":"));
      return Optional.of(
          isDate && clock.isPresent()
              ? new TimeGuess(List.of(name, clock.get()), Map.of(), rank + 4)
              : new TimeGuess(List.of(name), Map.of(), rank + (isDate ? 2 : 4)));
    }
    if (most(values, value -> NO_YEAR.matcher(value.toString()).matches())) {
      return Optional.of(
          new TimeGuess(List.of(name), Map.of("year", latestYearOf(values.get(0))), rank + 2));
    }
    if (isNamedSo && most(values, value -> LIKE_A_TIME.matcher(value.toString()).find())) {
      // If nothing better turns up, reading it will say what is unclear about it.
      return Optional.of(new TimeGuess(List.of(name), Map.of(), rank - 4));
    }
    return FORMATS.stream()
        .filter(format -> isNamedSo && fits(format, values))
        .findFirst()
        .map(format -> new TimeGuess(List.of(name), Map.of("format", format), rank));
  }

  /** A log is of the past, so last December's lines are not of this year. */
  private static int latestYearOf(Object yearless) {
    int year = Year.now(UTC).getValue();
    long tomorrow = Instant.now().plus(Duration.ofDays(1)).toEpochMilli();
    return millisOf(ANY, yearless + " " + year).filter(time -> time > tomorrow).isPresent()
        ? year - 1
        : year;
  }

  private static boolean fits(String format, List<Object> values) {
    TimeReader reader = TimeReader.ofFormat(format, UTC);
    return most(
        values,
        value ->
            millisOf(reader, value).filter(time -> time >= IN_1970 && time < IN_2100).isPresent());
  }

  private static boolean most(List<Object> values, Predicate<Object> test) {
    return 2 * values.stream().filter(test).count() > values.size();
  }

  private static Optional<Long> millisOf(TimeReader reader, Object value) {
    try {
      return Optional.of(reader.read(value));
    } catch (BadTimeException e) {
      return Optional.empty();
    }
  }
}
