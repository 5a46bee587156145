package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions of times, by the clock and the calendar of the job's zone. */
final class TimeFunctions {
  /** The parts of a time. Each is a function, and a word for {@code extract}. */
  static final Map<String, ChronoField> PARTS =
      Map.of(
          "year", ChronoField.YEAR,
          "month", ChronoField.MONTH_OF_YEAR,
          "day", ChronoField.DAY_OF_MONTH,
          "hour", ChronoField.HOUR_OF_DAY,
          "minute", ChronoField.MINUTE_OF_HOUR,
          "second", ChronoField.SECOND_OF_MINUTE,
          "day_of_week", ChronoField.DAY_OF_WEEK);

  private enum Unit {
    MILLISECOND,
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR;

    ZonedDateTime startOf(ZonedDateTime time) {
      LocalDate date = time.toLocalDate();
      ZoneId zone = time.getZone();
      return switch (this) {
        case MILLISECOND -> time.truncatedTo(ChronoUnit.MILLIS);
        case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
        case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
        case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
        case DAY -> date.atStartOfDay(zone);
        case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay(zone);
        case MONTH -> date.withDayOfMonth(1).atStartOfDay(zone);
        case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(zone);
        case YEAR -> date.withDayOfYear(1).atStartOfDay(zone);
      };
    }
  }

  private TimeFunctions() {}

  /** {@code TIMESTAMP '2024-03-01 09:30'}. */
  static Expression literal(String text, ZoneId zone) {
    String spelled = text.substring(text.indexOf('\'') + 1, text.length() - 1);
    Operand time = Operand.ofTime(Expression.literal(text, Type.TEXT, spelled), zone);
    return Expression.literal(text, Type.TIME, time.asTime(spelled));
  }

  static Node part(Arguments arguments, ChronoField part) {
    ZoneId zone = arguments.zone();
    Operand operand = Operand.ofTime(arguments.get(0), zone);
    return row -> {
      Instant time = operand.time(row);
      return time == null ? null : BigDecimal.valueOf(time.atZone(zone).get(part));
    };
  }

  static Node truncate(Arguments arguments) {
    String name = arguments.constant(0, "the unit of date_trunc");
    Unit unit =
        Arrays.stream(Unit.values())
            .filter(it -> it.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new ExpressionException(
                        "the unit of date_trunc must be one of %s, not %s"
                            .formatted(
                                Arrays.toString(Unit.values()).toLowerCase(Locale.ROOT),
                                arguments.get(0))));
    ZoneId zone = arguments.zone();
    Operand operand = Operand.ofTime(arguments.get(1), zone);
    return row -> {
      Instant time = operand.time(row);
      return time == null ? null : unit.startOf(time.atZone(zone)).toInstant();
    };
  }

  static Node toTimestamp(Arguments arguments) {
    Operand operand =
        arguments.size() == 1 ? Operand.ofTimeOrEpoch(arguments.get(0), arguments.zone()) : null;
    if (operand != null) {
      return operand::time;
    }
    TimeReader reader;
    try {
      reader =
          TimeReader.ofFormat(
              arguments.constant(1, "the format of to_timestamp"), arguments.zone());
    } catch (IllegalArgumentException e) {
      throw new ExpressionException(String.valueOf(e.getMessage()));
    }
    Expression written = arguments.get(0);
    return row -> {
      Object value = written.evaluate(row);
      try {
        return value == null ? null : reader.readExact(value);
      } catch (BadTimeException e) {
        throw new BadValueException(written.text(), value, String.valueOf(e.getMessage()));
      }
    };
  }

  static Node secondsBetween(Arguments arguments) {
    Operand from = Operand.ofTimeOrEpoch(arguments.get(0), arguments.zone());
    Operand to = Operand.ofTimeOrEpoch(arguments.get(1), arguments.zone());
    return row -> {
      Instant start = from.time(row);
      Instant end = to.time(row);
      if (start == null || end == null) {
        return null;
      }
      return Decimals.shortest(
          BigDecimal.valueOf((long) end.getNano() - start.getNano(), 9)
              .add(BigDecimal.valueOf(end.getEpochSecond() - start.getEpochSecond())));
    };
  }

  static Node format(Arguments arguments) {
    return new Formatted(
        Operand.ofTime(arguments.get(0), arguments.zone()),
        arguments.constant(1, "the pattern of date_format"),
        arguments.zone());
  }

  private static final class Formatted implements Node {
    private static final long serialVersionUID = 1;

    /** Other dialects' letters that are valid here too, and would print something else. */
    private static final Pattern SLIP = Pattern.compile("%[a-zA-Z]|^[^w]*Y[^w]*$|M.*D|D.*M");

    private final Operand operand;
    private final String pattern;
    private final ZoneId zone;
    private transient @Nullable DateTimeFormatter formatter;

    Formatted(Operand operand, String pattern, ZoneId zone) {
      this.operand = operand;
      this.pattern = pattern;
      this.zone = zone;
      if (pattern.length() > 200 || SLIP.matcher(pattern.replaceAll("'[^']*'", "")).find()) {
        throw notAPattern();
      }
      try {
        formatter().formatTo(Instant.EPOCH, new StringBuilder());
      } catch (IllegalArgumentException | DateTimeException e) {
        throw notAPattern();
      }
    }

    private ExpressionException notAPattern() {
      return new ExpressionException(
          "date_format takes a java.time pattern of at most 200 characters, such as 'yyyy-MM-dd HH:mm:ss', not "
              + Values.describe(pattern)
              + " (yyyy is the year, MM the month, dd the day, HH the hour, mm the minute)");
    }

    private DateTimeFormatter formatter() {
      DateTimeFormatter known = formatter;
      if (known == null) {
        known = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(zone);
        formatter = known;
      }
      return known;
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      Instant time = operand.time(row);
      try {
        return time == null ? null : formatter().format(time);
      } catch (DateTimeException e) {
        throw new BadValueException(operand.text(), time, "does not fit the pattern " + pattern);
      }
    }
  }
}
