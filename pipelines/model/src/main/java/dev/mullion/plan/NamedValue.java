package dev.mullion.plan;

import dev.mullion.expr.Expression;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Operator;
import dev.mullion.expr.Type;
import dev.mullion.row.Field;
import dev.mullion.row.KeyFields;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field of a key, or one that {@code set} or {@code select} writes.
 *
 * @param expression what gives its value, or null for the row's own field of this name
 */
public record NamedValue(String name, Type type, @Nullable Expression expression)
    implements Serializable {
  public static NamedValue field(String name, FieldTypes types) {
    return new NamedValue(name, types.typeOf(name), null);
  }

  public static NamedValue computed(String name, Expression expression) {
    return new NamedValue(name, expression.type(), expression);
  }

  public static List<String> namesOf(List<NamedValue> values) {
    return values.stream().map(NamedValue::name).toList();
  }

  /** A new map of each value's type by its name, in order. */
  public static Map<String, Type> typesOf(List<NamedValue> values) {
    Map<String, Type> types = new LinkedHashMap<>();
    values.forEach(value -> types.put(value.name, value.type));
    return types;
  }

  /** The field whose value this is, unless it is computed. */
  public Optional<String> copied() {
    if (expression == null) {
      return Optional.of(name);
    }
    Operator operator = expression.operator();
    return operator.kind() == Operator.Kind.FIELD ? Optional.of(operator.name()) : Optional.empty();
  }

  public KeyFields.Getter getter() {
    return expression == null ? Field.named(name)::get : expression::evaluate;
  }
}
