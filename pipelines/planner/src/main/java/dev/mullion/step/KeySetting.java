package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.row.Field;
import dev.mullion.row.KeyFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code key}: a field, a list of fields, or a mapping from names to expressions.
 *
 * @param parts each field's name, in order, and what gives its value
 * @param formulas the expressions in one spelling, if it is a mapping
 */
record KeySetting(
    Map<String, KeyFields.Getter> parts, Map<String, Type> types, @Nullable String formulas) {
  static final KeySetting NONE = new KeySetting(Map.of(), Map.of(), null);

  static KeySetting ofFields(List<String> names, FieldTypes of) {
    Map<String, KeyFields.Getter> parts = new LinkedHashMap<>();
    Map<String, Type> types = new LinkedHashMap<>();
    for (String name : names) {
      parts.put(name, Field.named(name)::get);
      types.put(name, of.typeOf(name));
    }
    return new KeySetting(parts, types, null);
  }

  static KeySetting ofExpressions(Map<String, Expression> expressions) {
    Map<String, KeyFields.Getter> parts = new LinkedHashMap<>();
    Map<String, Type> types = new LinkedHashMap<>();
    Meaning formulas = new Meaning();
    expressions.forEach(
        (name, expression) -> {
          parts.put(name, expression::evaluate);
          types.put(name, expression.type());
          formulas.with(name, expression);
        });
    return new KeySetting(parts, types, formulas.toString());
  }

  /** Throws {@link IllegalArgumentException} if there are too many. */
  KeyFields fields() {
    return KeyFields.of(List.copyOf(parts.keySet()), List.copyOf(parts.values()));
  }

  /** The same, followed by one more field of the row. */
  KeyFields fieldsAnd(String field) {
    List<String> names = new ArrayList<>(parts.keySet());
    List<KeyFields.Getter> getters = new ArrayList<>(parts.values());
    names.add(field);
    getters.add(Field.named(field)::get);
    return KeyFields.of(names, getters);
  }
}
