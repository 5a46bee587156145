package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An expression whose values may have to be read as times. A constant is read only once. */
final class Operand implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int YEAR_DIGITS = 4;
  private static final int SHORTEST_DATE = "2024-3-1".length();
  private static final Pattern DAY_OR_MONTH_FIRST =
      Pattern.compile("\\s*\\d\\d?([-/.])\\d\\d?\\1\\d\\d(\\d\\d)?\\b");

  /** What a constant is beside one time field. Threads that race for it lose only the saving. */
  private record Beside(Operand field, @Nullable Instant date) {}

  private final Expression expression;
  private final TimeReader reader;
  private final @Nullable Instant constantDate;
  private transient @Nullable Beside lastBeside;

  Operand(Expression expression, ZoneId zone) {
    this.expression = expression;
    TimeReader own = expression.type().timeReader();
    this.reader = own != null ? own : TimeReader.ofAnySpelling(zone);
    this.constantDate = expression.isConstant() ? readDate(expression.constantValue()) : null;
  }

  /** An operand that must be a time: one that can never be is refused now. */
  static Operand ofTime(Expression expression, ZoneId zone) {
    Type type = expression.type();
    if (type.value().isNumber() && !type.isTimeField()) {
      throw expression.mistake(
          "a time", "to_timestamp(%s, 'epoch_s') reads seconds since 1970".formatted(expression));
    }
    return ofTimeOrEpoch(expression, zone);
  }

  /** As {@link #ofTime}, where a number is understood to be an epoch time. */
  static Operand ofTimeOrEpoch(Expression expression, ZoneId zone) {
    if (expression.type().is(ValueType.BOOLEAN) || expression.type().is(ValueType.LIST)) {
      throw expression.mistake(
          "a time", "name a time, or write one as TIMESTAMP '2024-03-01 09:30'");
    }
    var operand = new Operand(expression, zone);
    expression.tryIfConstant(operand::time);
    return operand;
  }

  Expression expression() {
    return expression;
  }

  String text() {
    return expression.text();
  }

  Type type() {
    return expression.type();
  }

  @Nullable Object evaluate(Row row) {
    return expression.evaluate(row);
  }

  @Nullable Instant time(Row row) {
    Object value = expression.evaluate(row);
    return value == null ? null : asTime(value);
  }

  /** One of its values, where a time is needed. */
  Instant asTime(Object value) {
    if (value instanceof Instant time) {
      return time;
    }
    Instant time = constantDate != null ? constantDate : tryReading(value);
    if (time == null) {
      // The reader's own message asks for a format, which only a source's time has.
      throw new BadValueException(
          text(),
          value,
          "is not clearly a time, as 2024-03-01T09:30 is; to_timestamp(x, 'd/M/yyyy') reads other spellings");
    }
    return time;
  }

  /** Whether any of its values could spell a date. */
  boolean maySpellDate() {
    return constantDate != null || !expression.isConstant();
  }

  /** The instant that one of its values spells, if that is text and plainly a date. */
  @Nullable Instant asDate(Object value) {
    return expression.isConstant() ? constantDate : readDate(value);
  }

  /** The date that one of its values spells, plainly or as the time field does; else null. */
  @Nullable Instant beside(Operand field, Object value, boolean ordering) {
    if (!expression.isConstant()) {
      return readBeside(field, value, ordering);
    }
    Beside known = lastBeside;
    if (known == null || !known.field.equals(field)) {
      known = new Beside(field, readBeside(field, value, ordering));
      lastBeside = known;
    }
    return known.date;
  }

  private @Nullable Instant readBeside(Operand field, Object value, boolean ordering) {
    Instant date = asDate(value);
    if (date != null || !Values.isText(value) || Values.readsAsNumber(value)) {
      return date;
    }
    date = field.tryReading(value);
    // Ordering such a date by its characters would give a wrong answer without a word.
    boolean unclear =
        date == null && ordering && DAY_OR_MONTH_FIRST.matcher(value.toString()).lookingAt();
    return unclear ? asTime(value) : date;
  }

  private @Nullable Instant tryReading(Object value) {
    try {
      return reader.readExact(value);
    } catch (BadTimeException notATime) {
      return null;
    }
  }

  private @Nullable Instant readDate(@Nullable Object value) {
    return value != null
            && Values.isText(value)
            && hasYear(value.toString())
            && (beginsAsIso(value.toString()) || !Values.readsAsNumber(value))
        ? tryReading(value)
        : null;
  }

  /** A quick test that no number passes, and most dates do. */
  static boolean beginsAsIso(String text) {
    return text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
  }

  /** Spares most other text the search for a date. */
  private static boolean hasYear(String text) {
    int digits = 0;
    for (int i = 0; i < text.length() && digits < YEAR_DIGITS; i++) {
      digits = text.charAt(i) >= '0' && text.charAt(i) <= '9' ? digits + 1 : 0;
    }
    return digits == YEAR_DIGITS && text.length() >= SHORTEST_DATE;
  }
}
