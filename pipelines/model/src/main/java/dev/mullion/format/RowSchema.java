package dev.mullion.format;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fields of stored rows, in order, with their types. */
public record RowSchema(Map<String, DataType> fields) implements Serializable {
  public List<String> names() {
    return List.copyOf(fields.keySet());
  }

  /** Whether a job's name, such as {@code shop.country}, can lead to a value. */
  public boolean mayHave(String name) {
    return mayHave(fields, name);
  }

  private static boolean mayHave(Map<String, DataType> members, String name) {
    List<String> names = List.copyOf(members.keySet());
    Layout layout = Layout.of(names);
    for (String root : Field.named(name).roots()) {
      int index = layout.indexOf(root);
      if (index != Layout.ABSENT) {
        DataType type = members.get(names.get(index));
        if (root.length() == name.length()) {
          return true;
        }
        return type instanceof DataType.Struct struct
            ? mayHave(struct.fields(), name.substring(root.length() + 1))
            : type == DataType.Plain.ANY
                || !(type instanceof DataType.Plain || type instanceof DataType.Decimal);
      }
    }
    return false;
  }

  /** The names to offer in place of one that is not there: with nested ones if it has a dot. */
  public List<String> namesNear(String name) {
    return name.contains(".")
        ? Stream.concat(names().stream(), valueTypes().keySet().stream()).distinct().toList()
        : names();
  }

  /** The types that steps may rely on, by name; a nested record's fields by their paths. */
  public Map<String, ValueType> valueTypes() {
    Map<String, ValueType> types = new LinkedHashMap<>();
    addTypes("", fields, types);
    return types;
  }

  private void addTypes(
      String parent, Map<String, DataType> members, Map<String, ValueType> types) {
    members.forEach(
        (name, type) -> {
          // A column named a.b wins over the member b of a.
          if (!parent.isEmpty() && fields.containsKey(parent + name)) {
            return;
          }
          if (type instanceof DataType.Struct struct) {
            addTypes(parent + name + ".", struct.fields(), types);
          } else if (type.valueType() != ValueType.ANY) {
            types.put(parent + name, type.valueType());
          }
        });
  }
}
