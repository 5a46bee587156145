package dev.mullion.expr;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import java.util.List;
import java.util.Map;

/** The types of a stream's fields, by any spelling that an expression may use for them. */
@FunctionalInterface
public interface FieldTypes {
  FieldTypes UNKNOWN = field -> Type.ANY;

  Type typeOf(String field);

  /** These types, with the fields {@code added} put beside them or in their place. */
  default FieldTypes with(Map<String, Type> added) {
    Layout names = Layout.of(List.copyOf(added.keySet()));
    List<Type> types = List.copyOf(added.values());
    return field -> {
      int index = names.indexOf(field);
      if (index != Layout.ABSENT) {
        return types.get(index);
      }
      boolean insideAdded = Field.named(field).indexIn(names) != Layout.ABSENT;
      return insideAdded ? Type.ANY : typeOf(field);
    };
  }
}
