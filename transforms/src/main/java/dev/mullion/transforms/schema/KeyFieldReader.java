package dev.mullion.transforms.schema;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes each element's key. A key of one field is that field's value, which spares a list for each
 * event; any other is a list of values.
 */
record KeyFieldReader(List<FieldPath> fields)
    implements SerializableFunction<Object, @Nullable Object> {

  /** Refuses a field whose equal values may be written as different bytes. */
  static KeyFieldReader of(ElementFields<Object> input, List<String> names) {
    List<FieldPath> fields = names.stream().map(name -> FieldPath.of(input, name)).toList();
    for (FieldPath field : fields) {
      try {
        field.valueCoder().verifyDeterministic();
      } catch (Coder.NonDeterministicException e) {
        throw field.wrongType(
            "keys are grouped by their bytes, and the coder of that type is not deterministic. Convert it first to a whole number, a DECIMAL or a STRING");
      }
    }
    return new KeyFieldReader(fields);
  }

  @SuppressWarnings("unchecked") // Such a key is a list.
  Coder<Object> coder() {
    Coder<?> coder =
        fields.size() == 1
            ? SchemaCoder.coderForFieldType(fields.get(0).type())
            : TupleCoder.of(fields.stream().map(FieldPath::type).toList());
    return (Coder<Object>) coder;
  }

  @Override
  public @Nullable Object apply(Object element) {
    if (fields.size() == 1) {
      return fields.get(0).apply(element);
    }
    @Nullable Object[] values = new Object[fields.size()];
    Arrays.setAll(values, i -> fields.get(i).apply(element));
    return Arrays.asList(values);
  }

  List<?> valuesOf(@Nullable Object key) {
    return fields.size() == 1 ? Collections.singletonList(key) : (List<?>) requireNonNull(key);
  }

  List<Schema.Field> schemaFields() {
    return fields.stream().map(field -> Schema.Field.of(field.name(), field.type())).toList();
  }
}
