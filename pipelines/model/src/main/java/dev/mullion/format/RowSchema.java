package dev.mullion.format;

import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The fields of stored rows, in order, with their types. */
public record RowSchema(Map<String, DataType> fields) implements Serializable {
  public List<String> names() {
    return List.copyOf(fields.keySet());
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
