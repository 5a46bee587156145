package dev.mullion.plan;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields of a stream's rows, as far as they are known before the run.
 *
 * @param names the fields that every row has, in order
 * @param hasMore whether rows may have others too, as those from JSON may
 * @param types of each of the names, and of any other field that a source declares or is timed by
 */
public record StreamSchema(List<String> names, boolean hasMore, Map<String, Type> types) {
  public StreamSchema {
    names = List.copyOf(names);
    types = Collections.unmodifiableMap(new LinkedHashMap<>(types));
  }

  /** Whether {@code field} is, or is inside, one of the known fields. */
  public boolean surelyHas(String field) {
    return Field.named(field).indexIn(Layout.of(names)) != Layout.ABSENT;
  }

  /** The type of a field, by any spelling that an expression may use for it. */
  public Type typeOf(String field) {
    return FieldTypes.UNKNOWN.with(types).typeOf(field);
  }
}
