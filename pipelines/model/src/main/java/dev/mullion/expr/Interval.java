package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code INTERVAL '90' MINUTE}. Days and longer units follow the calendar of the job's zone. */
record Interval(long amount, ChronoUnit unit) implements Serializable {
  static final String USE =
      "an interval can only be added to a time or taken from one, as in ts + INTERVAL '1' HOUR";

  private static final Pattern WRITTEN =
      Pattern.compile("INTERVAL '?\\s*([+-]?\\d{1,12}(?:\\.\\d{1,9})?)'?\\s*([A-Z]+?)S?\\s*'?");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "MICROSECOND", ChronoUnit.MICROS,
          "MILLISECOND", ChronoUnit.MILLIS,
          "SECOND", ChronoUnit.SECONDS,
          "MINUTE", ChronoUnit.MINUTES,
          "HOUR", ChronoUnit.HOURS,
          "DAY", ChronoUnit.DAYS,
          "WEEK", ChronoUnit.WEEKS,
          "MONTH", ChronoUnit.MONTHS,
          "YEAR", ChronoUnit.YEARS);

  static Expression literal(String text) {
    Matcher written = WRITTEN.matcher(text.toUpperCase(Locale.ROOT));
    ChronoUnit unit = written.matches() ? UNITS.get(written.group(2)) : null;
    if (unit == null) {
      throw new ExpressionException(
          text
              + " is not an interval; write one as INTERVAL '90' MINUTE, in MICROSECOND, MILLISECOND,"
              + " SECOND, MINUTE, HOUR, DAY, WEEK, MONTH or YEAR");
    }
    return Expression.interval(text, of(new BigDecimal(written.group(1)), unit, text));
  }

  private static Interval of(BigDecimal amount, ChronoUnit unit, String text) {
    try {
      if (unit.isDateBased() || amount.scale() == 0) {
        return new Interval(amount.longValueExact(), unit);
      }
      BigDecimal nanos = amount.multiply(BigDecimal.valueOf(unit.getDuration().toNanos()));
      return new Interval(nanos.longValueExact(), ChronoUnit.NANOS);
    } catch (ArithmeticException e) {
      throw new ExpressionException(text + " needs a whole number; use a smaller unit");
    }
  }

  static boolean is(Expression expression) {
    return expression.operator().kind() == Operator.Kind.INTERVAL;
  }

  /** A sum of one time and some intervals, with {@code symbols} between them. */
  static Expression shift(String text, List<Expression> terms, String symbols, ZoneId zone) {
    List<Expression> operands = new ArrayList<>(terms);
    if (symbols.startsWith("+") && is(operands.get(0))) {
      Collections.swap(operands, 0, 1);
    }
    if (is(operands.get(0)) || !operands.stream().skip(1).allMatch(Interval::is)) {
      throw new ExpressionException(USE);
    }
    Operand start = Operand.ofTime(operands.get(0), zone);
    Interval[] steps = new Interval[symbols.length()];
    for (int i = 0; i < steps.length; i++) {
      var step = (Interval) Objects.requireNonNull(operands.get(i + 1).constantValue());
      steps[i] = symbols.charAt(i) == '+' ? step : new Interval(-step.amount, step.unit);
    }
    return Expression.of(
        Operator.Kind.SHIFT.named(symbols),
        text,
        Type.TIME,
        operands,
        row -> {
          Instant time = start.time(row);
          return time == null ? null : shifted(time, steps, zone, start.text());
        });
  }

  private static Instant shifted(Instant start, Interval[] steps, ZoneId zone, String field) {
    try {
      Instant time = start;
      for (Interval step : steps) {
        time =
            step.unit.isDateBased()
                ? time.atZone(zone).plus(step.amount, step.unit).toInstant()
                : time.plus(step.amount, step.unit);
      }
      if (time.toEpochMilli() >= Event.MIN_TIME && time.toEpochMilli() <= Event.MAX_TIME) {
        return time;
      }
    } catch (DateTimeException | ArithmeticException beyondJavasTimes) {
      // Refused below, with those that are only beyond Beam's.
    }
    throw new BadValueException(
        field, start, "the interval moves outside the times that can be processed");
  }
}
