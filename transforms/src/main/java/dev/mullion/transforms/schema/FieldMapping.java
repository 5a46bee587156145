package dev.mullion.transforms.schema;

import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** The schema type that holds a Java type's values, with the way into a Row and the way back. */
record FieldMapping(FieldType type, Conversion toRow, Conversion fromRow) implements Serializable {
  /** Turns a value that is not null. */
  interface Conversion extends Serializable {
    Object convert(Object value);

    default @Nullable Object orNull(@Nullable Object value) {
      return value == null ? null : convert(value);
    }
  }

  /** No schema type holds the Java type. The message names it. */
  static final class UnmappedException extends Exception {
    private static final long serialVersionUID = 1;

    UnmappedException(String message) {
      super(message);
    }
  }

  private static final Map<Class<?>, FieldType> PLAIN =
      Map.ofEntries(
          Map.entry(Byte.class, FieldType.BYTE),
          Map.entry(Short.class, FieldType.INT16),
          Map.entry(Integer.class, FieldType.INT32),
          Map.entry(Long.class, FieldType.INT64),
          Map.entry(Float.class, FieldType.FLOAT),
          Map.entry(Double.class, FieldType.DOUBLE),
          Map.entry(BigDecimal.class, FieldType.DECIMAL),
          Map.entry(Boolean.class, FieldType.BOOLEAN),
          Map.entry(String.class, FieldType.STRING),
          Map.entry(byte[].class, FieldType.BYTES),
          Map.entry(Instant.class, FieldType.DATETIME),
          Map.entry(java.time.Instant.class, FieldType.logicalType(new NanosInstant())),
          Map.entry(java.time.Duration.class, FieldType.logicalType(new NanosDuration())),
          Map.entry(LocalDate.class, FieldType.logicalType(SqlTypes.DATE)),
          Map.entry(LocalTime.class, FieldType.logicalType(SqlTypes.TIME)),
          Map.entry(LocalDateTime.class, FieldType.logicalType(SqlTypes.DATETIME)),
          Map.entry(UUID.class, FieldType.logicalType(SqlTypes.UUID)));

  static FieldMapping plain(FieldType type) {
    return new FieldMapping(type, value -> value, value -> value);
  }

  /** The class of what a Row gives for {@code type}, or Object if that is not known. */
  static Class<?> classOf(FieldType type) {
    if (type.getLogicalType() instanceof PassThroughLogicalType<?> same) {
      return classOf(same.getBaseType());
    } else if (type.getLogicalType() instanceof MicrosInstant) {
      return java.time.Instant.class;
    }
    return switch (type.getTypeName()) {
      case ROW -> Row.class;
      case ARRAY -> List.class;
      case ITERABLE -> Iterable.class;
      case MAP -> Map.class;
      default ->
          PLAIN.entrySet().stream()
              .filter(entry -> entry.getValue().equals(type.withNullable(false)))
              .<Class<?>>map(Map.Entry::getKey)
              .findFirst()
              .orElse(Object.class);
    };
  }

  /** The mapping of {@code type}, which is nullable unless that is a primitive. */
  static FieldMapping of(TypeDescriptor<?> type) throws UnmappedException {
    return of(type, List.of());
  }

  static FieldMapping of(TypeDescriptor<?> type, List<Class<?>> enclosingRecords)
      throws UnmappedException {
    return ofValues(type, enclosingRecords).withNullable(!type.getRawType().isPrimitive());
  }

  FieldMapping withNullable(boolean nullable) {
    return new FieldMapping(type.withNullable(nullable), toRow, fromRow);
  }

  private static FieldMapping ofValues(TypeDescriptor<?> type, List<Class<?>> enclosing)
      throws UnmappedException {
    if (type.hasUnresolvedParameters()) {
      throw new UnmappedException(type + " is not a known type");
    }
    Class<?> raw = MethodType.methodType(type.getRawType()).wrap().returnType();
    FieldType plain = PLAIN.get(raw);
    if (plain != null) {
      return plain(plain);
    } else if (raw.isEnum()) {
      return ofEnum(raw);
    } else if (raw == List.class) {
      FieldMapping item = of(argument(type, 0), enclosing);
      return new FieldMapping(FieldType.array(item.type), each(item.toRow), each(item.fromRow));
    } else if (raw == Map.class) {
      FieldMapping key = of(argument(type, 0), enclosing);
      FieldMapping value = of(argument(type, 1), enclosing);
      return new FieldMapping(
          FieldType.map(key.type, value.type),
          each(key.toRow, value.toRow),
          each(key.fromRow, value.fromRow));
    } else if (raw.isRecord()) {
      return ofRows(RecordRows.of(type, enclosing).coder());
    }
    try {
      return ofRows(SchemaRegistry.createDefault().getSchemaCoder(type));
    } catch (NoSuchSchemaException e) {
      throw new UnmappedException("no schema type holds a " + type);
    }
  }

  @SuppressWarnings("unchecked") // It is given only values of the coder's type.
  static <T> FieldMapping ofRows(SchemaCoder<T> coder) {
    SerializableFunction<T, Row> toRow = coder.getToRowFunction();
    SerializableFunction<Row, T> fromRow = coder.getFromRowFunction();
    return new FieldMapping(
        FieldType.row(coder.getSchema()),
        value -> toRow.apply((T) value),
        row -> fromRow.apply((Row) row));
  }

  private static TypeDescriptor<?> argument(TypeDescriptor<?> type, int index) {
    return type.resolveType(type.getRawType().getTypeParameters()[index]);
  }

  private static FieldMapping ofEnum(Class<?> raw) {
    Object[] constants = raw.getEnumConstants();
    EnumerationType names =
        EnumerationType.create(Stream.of(constants).map(it -> ((Enum<?>) it).name()).toList());
    return new FieldMapping(
        FieldType.logicalType(names),
        constant -> names.valueOf(((Enum<?>) constant).ordinal()),
        value -> constants[((EnumerationType.Value) value).getValue()]);
  }

  private static Conversion each(Conversion item) {
    return items -> ((Collection<?>) items).stream().map(item::orNull).toList();
  }

  private static Conversion each(Conversion key, Conversion value) {
    return entries -> {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      ((Map<?, ?>) entries).forEach((k, v) -> converted.put(key.orNull(k), value.orNull(v)));
      return converted;
    };
  }
}
