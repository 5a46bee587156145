package dev.mullion.expr;

import dev.mullion.row.ValueType;
import dev.mullion.time.TimeReader;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a field's or an expression's values before the run.
 *
 * @param statedText whether the job said that it is text, by a declaration or a cast. Such text is
 *     never read as a number, and is ordered by character.
 * @param timeReader set for a source's time field, and for a list of its values. The field holds
 *     what was written, and is read with this wherever a time is wanted.
 */
public record Type(ValueType value, boolean statedText, @Nullable TimeReader timeReader)
    implements Serializable {
  public static final Type ANY = stated(ValueType.ANY);
  public static final Type INTEGER = stated(ValueType.INTEGER);
  public static final Type DECIMAL = stated(ValueType.DECIMAL);
  public static final Type DOUBLE = stated(ValueType.DOUBLE);
  public static final Type BOOLEAN = stated(ValueType.BOOLEAN);
  public static final Type TIME = stated(ValueType.TIME);
  public static final Type LIST = stated(ValueType.LIST);

  /** Text that may spell a number or a date, as a literal or the result of {@code trim} may. */
  public static final Type TEXT = new Type(ValueType.TEXT, false, null);

  /** The type of a declared field, or of a cast. */
  public static Type stated(ValueType value) {
    return new Type(value, value == ValueType.TEXT, null);
  }

  /** This type, for a source's time field. */
  public Type readBy(TimeReader reader) {
    return value == ValueType.TIME ? this : new Type(value, statedText, reader);
  }

  /** A list of values of this type. */
  public Type list() {
    return new Type(ValueType.LIST, false, timeReader);
  }

  /** An item of this list. */
  public Type item() {
    return new Type(ValueType.ANY, false, timeReader);
  }

  boolean is(ValueType type) {
    return value == type;
  }

  boolean isTimeField() {
    return timeReader != null && value != ValueType.LIST;
  }

  /** Whether every value is a time, as an instant or in a format that cannot pass for a number. */
  boolean isSurelyTime() {
    return value == ValueType.TIME
        || (timeReader != null && isTimeField() && !timeReader.takesNumbers());
  }

  /** The type of a value that is the result of any one of {@code choices}. */
  static Type ofAny(List<Expression> choices) {
    return choices.stream()
        .filter(choice -> !choice.isConstant() || choice.constantValue() != null)
        .map(Expression::type)
        .reduce(Type::or)
        .orElse(ANY);
  }

  private Type or(Type other) {
    ValueType both =
        value == other.value
            ? value
            : value.isNumber() && other.value.isNumber() ? ValueType.DECIMAL : ValueType.ANY;
    TimeReader reader = null;
    if (is(ValueType.TIME) || Objects.equals(timeReader, other.timeReader)) {
      reader = other.timeReader;
    } else if (other.is(ValueType.TIME)) {
      reader = timeReader;
    }
    return new Type(both, both == ValueType.TEXT && (statedText || other.statedText), reader);
  }
}
