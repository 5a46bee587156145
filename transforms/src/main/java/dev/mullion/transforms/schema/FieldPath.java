package dev.mullion.transforms.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * A field of the input, which may be inside others.
 *
 * @param name the last part of its path
 * @param type nullable if it or a row that holds it is
 */
record FieldPath(
    ElementFields<Object> input, String name, FieldType type, int top, List<Integer> nested)
    implements SerializableFunction<Object, @Nullable Object> {

  /** Finds {@code card} or {@code card.country}, and refuses a field that the schema lacks. */
  static FieldPath of(ElementFields<Object> input, String path) {
    Schema schema = input.schema();
    List<String> parts = schema.hasField(path) ? List.of(path) : List.of(path.split("\\.", -1));
    List<Integer> indexes = new ArrayList<>();
    FieldType type = FieldType.row(schema);
    String holder = "the input";
    for (String part : parts) {
      Schema inside = type.getRowSchema();
      if (inside == null) {
        throw new IllegalArgumentException(
            "there is no field \"%s\", since %s is %s and not a row"
                .formatted(path, holder, describe(type)));
      }
      if (!inside.hasField(part)) {
        throw new IllegalArgumentException(
            "%s has no field \"%s\"; name one of %s"
                .formatted(holder, part, String.join(", ", inside.getFieldNames())));
      }
      indexes.add(inside.indexOf(part));
      FieldType own = inside.getField(part).getType();
      type = own.withNullable(own.getNullable() || type.getNullable());
      holder = '"' + part + '"';
    }
    return new FieldPath(
        input,
        parts.get(parts.size() - 1),
        type,
        indexes.get(0),
        List.copyOf(indexes.subList(1, indexes.size())));
  }

  @Override
  public @Nullable Object apply(Object element) {
    Object value = input.get(element, top);
    for (int i = 0; i < nested.size() && value != null; i++) {
      value = ((Row) value).getValue(nested.get(i));
    }
    return value;
  }

  /** The coder of its values that are not null. */
  <V> Coder<V> valueCoder() {
    return SchemaCoder.coderForFieldType(type.withNullable(false));
  }

  Class<?> valueClass() {
    return FieldMapping.classOf(type);
  }

  boolean isWholeNumber() {
    return List.of(Byte.class, Short.class, Integer.class, Long.class).contains(valueClass());
  }

  IllegalArgumentException wrongType(String fix) {
    return new IllegalArgumentException("\"%s\" is %s; %s".formatted(name, describe(type), fix));
  }

  /** The type in words that stay the same between runs and between Beam's releases. */
  static String describe(FieldType type) {
    return switch (type.getTypeName()) {
      case ROW ->
          requireNonNull(type.getRowSchema()).getFields().stream()
              .map(field -> field.getName() + " " + describeWithNulls(field.getType()))
              .collect(joining(", ", "ROW(", ")"));
      case ARRAY, ITERABLE ->
          "ARRAY(" + describeWithNulls(requireNonNull(type.getCollectionElementType())) + ")";
      case MAP ->
          "MAP(%s, %s)"
              .formatted(
                  describeWithNulls(requireNonNull(type.getMapKeyType())),
                  describeWithNulls(requireNonNull(type.getMapValueType())));
      case LOGICAL_TYPE ->
          type.getLogicalType() instanceof EnumerationType names
              ? "ENUM" + new TreeMap<>(names.getValuesMap())
              : requireNonNull(type.getLogicalType()).getIdentifier();
      default -> type.getTypeName().name();
    };
  }

  private static String describeWithNulls(FieldType type) {
    return describe(type) + (type.getNullable() ? "?" : "");
  }
}
