package dev.mullion.expr;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled SQL expression, with SQL's nulls and exact decimals. It is a tree: each node has an
 * {@link #operator}, {@link #operands} and a {@link #type}. Threads may share one.
 *
 * <p>Compiling throws {@link ExpressionException}. Evaluating throws {@link BadValueException}.
 */
public final class Expression implements Serializable {
  private static final int LONGEST_CONSTANT = 1_000;
  private static final Row NO_FIELDS = Row.fromMap(Collections.emptyMap());

  private static final Operator LITERAL = Operator.Kind.LITERAL.named("");

  private final Operator operator;
  private final List<Expression> operands;
  private final String text;
  private final Type type;
  private final Node node;

  private Expression(
      Operator operator, List<Expression> operands, String text, Type type, Node node) {
    this.operator = operator;
    this.operands = operands;
    this.text = text;
    this.type = type;
    this.node = node;
  }

  /** Compiles an expression over a row. Times turn into text, and back, in {@code zone}. */
  public static Expression compile(String text, ZoneId zone, FieldTypes fields) {
    return Compiler.compile(text, zone, fields, null);
  }

  /** Compiles an expression over aggregates, to be evaluated on a row of their results. */
  public static Expression compileOver(
      Aggregates aggregates, String text, ZoneId zone, FieldTypes fields) {
    return Compiler.compile(text, zone, fields, aggregates);
  }

  static Expression literal(String text, Type type, @Nullable Object value) {
    return new Expression(LITERAL, List.of(), text, type, row -> value);
  }

  static Expression interval(String text, Interval value) {
    return new Expression(
        Operator.Kind.INTERVAL.named(text), List.of(), text, Type.ANY, row -> value);
  }

  static Expression field(String text, String name, Type type) {
    return new Expression(
        Operator.Kind.FIELD.named(name), List.of(), text, type, Field.named(name)::get);
  }

  static Expression aggregate(String text, int index, Type type) {
    Operator operator = Operator.Kind.AGGREGATE.named(Integer.toString(index));
    return new Expression(operator, List.of(), text, type, row -> row.get(index));
  }

  /**
   * An operation on {@code operands}, which is worked out now if they are all constant. Long text
   * is left for the run, since a few nested calls can make a great deal of it.
   */
  static Expression of(
      Operator operator, String text, Type type, List<Expression> operands, Node node) {
    if (operands.stream()
        .allMatch(operand -> operand.isConstant() && isShort(operand.constantValue()))) {
      Object value = atCompileTime(node);
      if (isShort(value)) {
        return literal(text, type, value);
      }
    }
    return new Expression(operator, List.copyOf(operands), text, type, node);
  }

  private static boolean isShort(@Nullable Object value) {
    return !(value instanceof String string) || string.length() <= LONGEST_CONSTANT;
  }

  private static @Nullable Object atCompileTime(Node node) {
    try {
      return node.evaluate(NO_FIELDS);
    } catch (BadValueException e) {
      throw new ExpressionException(e.problem());
    }
  }

  /** The expression as it was written, with spacing and the case of keywords evened out. */
  public String text() {
    return text;
  }

  public Operator operator() {
    return operator;
  }

  public List<Expression> operands() {
    return operands;
  }

  public Type type() {
    return type;
  }

  /** The fields that it reads, as it spells them. */
  public Set<String> fields() {
    Set<String> fields = new LinkedHashSet<>();
    addFieldsTo(fields);
    return fields;
  }

  private void addFieldsTo(Set<String> fields) {
    if (operator.kind() == Operator.Kind.FIELD) {
      fields.add(operator.name());
    }
    operands.forEach(operand -> operand.addFieldsTo(fields));
  }

  public @Nullable Object evaluate(Row row) {
    return node.evaluate(row);
  }

  /** Whether the result is true, as opposed to false or null. */
  public boolean test(Row row) {
    return Boolean.TRUE.equals(truth(row));
  }

  public @Nullable BigDecimal number(Row row) {
    return Values.number(node.evaluate(row), text);
  }

  /** The result as a list, of which null is an empty one. */
  public List<?> items(Row row) {
    Object value = node.evaluate(row);
    if (value == null) {
      return List.of();
    } else if (value instanceof List<?> items) {
      return items;
    }
    throw new BadValueException(text, value, "is not a list; split(text, ' ') makes one from text");
  }

  /** The result of a condition. */
  public @Nullable Boolean truth(Row row) {
    Object value = node.evaluate(row);
    return value == null ? null : Logic.truth(value, text);
  }

  @Nullable String string(Row row, ZoneId zone) {
    Object value = node.evaluate(row);
    return value == null ? null : Values.text(value, zone);
  }

  public boolean isConstant() {
    return operator.kind() == Operator.Kind.LITERAL || operator.kind() == Operator.Kind.INTERVAL;
  }

  /** The result of an expression that {@link #isConstant}. */
  public @Nullable Object constantValue() {
    return node.evaluate(NO_FIELDS);
  }

  /** This expression with each value as a number, an instant or stated text, for min and max. */
  public Expression ordered(ZoneId zone) {
    return new Expression(
        Operator.Kind.CALL.named("ordered"),
        List.of(this),
        text,
        Ordering.keyType(this),
        Ordering.key(this, zone));
  }

  /** Returns this expression, unless its type shows that it can never give a number. */
  public Expression requireNumber() {
    if (type.is(ValueType.BOOLEAN)) {
      throw mistake("a number", "write CASE WHEN %s THEN 1 ELSE 0 END".formatted(text));
    } else if (type.is(ValueType.LIST)) {
      throw mistake("a number", "[1] after it gives the first item");
    } else if (type.isSurelyTime()) {
      throw mistake(
          "a number",
          "seconds_between(start, end) subtracts times, + INTERVAL '1' HOUR moves one, and TIMESTAMP '2024-03-01 09:30' writes one");
    } else if (type.statedText()) {
      throw mistake(
          "a number",
          "write CAST(%s AS DECIMAL), or compare it with text in single quotes".formatted(text));
    } else if (isConstant() && type.is(ValueType.TEXT)) {
      try {
        number(NO_FIELDS);
      } catch (BadValueException e) {
        throw new ExpressionException(
            e.problem() + "; to name a field use double quotes, and to join text use ||");
      }
    }
    return this;
  }

  /** Returns this expression, unless its type shows that it can never be true or false. */
  public Expression requireCondition() {
    boolean mayBe =
        type.is(ValueType.BOOLEAN)
            || type.is(ValueType.ANY)
            || (type.is(ValueType.TEXT) && !isConstant() && !type.statedText());
    if (!mayBe || type.isTimeField()) {
      throw mistake("a condition", "compare it with =, <, > or IN");
    }
    return this;
  }

  /** Returns this expression, unless its type shows that it can never give a list. */
  public Expression requireList() {
    if (type.isTimeField() || !(type.is(ValueType.LIST) || type.is(ValueType.ANY))) {
      throw mistake("a list", "split(text, ' ') makes one from text");
    }
    return this;
  }

  ExpressionException mistake(String needed, String fix) {
    ValueType found = type.isTimeField() ? ValueType.TIME : type.value();
    return new ExpressionException(
        "%s is %s where %s is needed; %s".formatted(text, found.description(), needed, fix));
  }

  /** Refuses a constant whose value {@code use} would reject in every row. */
  void tryIfConstant(Node use) {
    if (isConstant()) {
      atCompileTime(use);
    }
  }

  Expression inParentheses() {
    return new Expression(operator, operands, "(" + text + ")", type, node);
  }

  @Override
  public String toString() {
    return text;
  }
}
