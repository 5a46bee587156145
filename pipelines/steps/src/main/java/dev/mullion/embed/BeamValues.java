package dev.mullion.embed;

import static java.util.Objects.requireNonNull;

import dev.mullion.format.Floats;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Json;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Turns the values of Beam's Rows into those that a job's steps work on, and back. */
final class BeamValues {
  private static final String HEX_PREFIX = "0x";

  /** Beam's types whose values are {@link Instant}s. Older releases lack the last. */
  private static final Set<String> INSTANTS =
      Set.of(
          NanosInstant.IDENTIFIER,
          SqlTypes.TIMESTAMP.getIdentifier(),
          "beam:logical_type:timestamp:v1");

  /** Beam's types whose values the steps see as text, as they would from a typed file. */
  private static final Map<String, Function<String, Object>> SPELLED =
      Map.of(
          SqlTypes.DATE.getIdentifier(), LocalDate::parse,
          SqlTypes.TIME.getIdentifier(), LocalTime::parse,
          SqlTypes.DATETIME.getIdentifier(), LocalDateTime::parse,
          SqlTypes.UUID.getIdentifier(), UUID::fromString);

  private BeamValues() {}

  /** What the steps may rely on a field of this type to hold. */
  static ValueType valueTypeOf(FieldType type) {
    return switch (type.getTypeName()) {
      case BYTE, INT16, INT32, INT64 -> ValueType.INTEGER;
      case FLOAT, DOUBLE -> ValueType.DOUBLE;
      case DECIMAL -> ValueType.DECIMAL;
      case STRING, BYTES -> ValueType.TEXT;
      case BOOLEAN -> ValueType.BOOLEAN;
      case DATETIME -> ValueType.TIME;
      case ARRAY, ITERABLE -> ValueType.LIST;
      case ROW, MAP -> ValueType.ANY;
      case LOGICAL_TYPE -> {
        Schema.LogicalType<Object, Object> logical = logicalOf(type);
        if (INSTANTS.contains(logical.getIdentifier())) {
          yield ValueType.TIME;
        } else if (SPELLED.containsKey(logical.getIdentifier())) {
          yield ValueType.ANY;
        }
        yield type.getLogicalType() instanceof EnumerationType
            ? ValueType.TEXT
            : valueTypeOf(logical.getBaseType());
      }
    };
  }

  /** The type of a field that a step computed. */
  static FieldType fieldTypeOf(ValueType type) {
    return switch (type) {
      case INTEGER -> FieldType.INT64;
      case DECIMAL -> FieldType.DECIMAL;
      case DOUBLE -> FieldType.DOUBLE;
      case BOOLEAN -> FieldType.BOOLEAN;
      case TIME -> FieldType.DATETIME;
      case LIST -> FieldType.array(FieldType.STRING.withNullable(true));
      case TEXT, ANY -> FieldType.STRING;
    };
  }

  /**
   * A Row's value, for the steps.
   *
   * @throws BadValueException if it is past their limits
   */
  static @Nullable Object toJob(@Nullable Object value, FieldType type, String field) {
    if (value == null) {
      return null;
    }
    return switch (type.getTypeName()) {
      case BYTE, INT16, INT32, INT64 -> BigDecimal.valueOf(((Number) value).longValue());
      case FLOAT -> Floats.decimal((float) value, field);
      case DOUBLE -> Floats.decimal((double) value, field);
      case DECIMAL -> Decimals.checked((BigDecimal) value, field);
      case STRING -> Values.composed((String) value);
      case BYTES -> HEX_PREFIX + HexFormat.of().formatHex((byte[]) value);
      case BOOLEAN -> value;
      case DATETIME -> Instant.ofEpochMilli(((ReadableInstant) value).getMillis());
      case ARRAY, ITERABLE -> {
        List<@Nullable Object> items = new ArrayList<>();
        ((Iterable<?>) value).forEach(item -> items.add(toJob(item, itemOf(type), field)));
        yield items;
      }
      case MAP -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, member) ->
                    members.put(
                        keyText(toJob(key, requireNonNull(type.getMapKeyType()), field), field),
                        toJob(member, requireNonNull(type.getMapValueType()), field)));
        yield members;
      }
      case ROW -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (Schema.Field member : requireNonNull(type.getRowSchema()).getFields()) {
          members.put(
              member.getName(),
              toJob(((Row) value).getValue(member.getName()), member.getType(), field));
        }
        yield members;
      }
      case LOGICAL_TYPE -> logicalToJob(value, type, field);
    };
  }

  private static String keyText(@Nullable Object key, String field) {
    if (key == null) {
      throw new BadValueException(field, null, "is the key of a map, which cannot be null");
    }
    return Values.keyText(key);
  }

  private static @Nullable Object logicalToJob(Object value, FieldType type, String field) {
    Schema.LogicalType<Object, Object> logical = logicalOf(type);
    if (INSTANTS.contains(logical.getIdentifier())) {
      return value;
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (SPELLED.containsKey(logical.getIdentifier())) {
      return value.toString();
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.toString((EnumerationType.Value) value);
    }
    return toJob(logical.toBaseType(value), logical.getBaseType(), field);
  }

  /**
   * A step's value, for a Row.
   *
   * @throws BadValueException if the type cannot hold it
   */
  static @Nullable Object toBeam(
      @Nullable Object value, FieldType type, String field, ZoneId zone) {
    try {
      Object converted = value == null ? null : convert(value, type, field, zone);
      if (converted != null || type.getNullable()) {
        return converted;
      }
    } catch (ArithmeticException | DateTimeException | IllegalArgumentException doesNotFit) {
      // The message below says more than the JDK's.
    }
    throw new BadValueException(
        field,
        value,
        "does not fit the type %s; give the field another with withFieldType"
            .formatted(type.getTypeName()));
  }

  private static @Nullable Object convert(Object value, FieldType type, String field, ZoneId zone) {
    return switch (type.getTypeName()) {
      case BYTE, INT16, INT32, INT64, FLOAT, DOUBLE, DECIMAL -> {
        BigDecimal number = Values.number(value, field);
        yield number == null ? null : number(number, type.getTypeName());
      }
      case STRING -> Values.text(value, zone);
      case BYTES -> bytes(as(String.class, value));
      case BOOLEAN -> as(Boolean.class, value);
      case DATETIME -> org.joda.time.Instant.ofEpochMilli(as(Instant.class, value).toEpochMilli());
      case ARRAY, ITERABLE -> {
        List<?> items = as(List.class, value);
        yield items.stream().map(item -> toBeam(item, itemOf(type), field, zone)).toList();
      }
      case MAP -> {
        Map<?, ?> members = as(Map.class, value);
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        members.forEach(
            (key, member) ->
                entries.put(
                    toBeam(
                        keyOf((String) key, requireNonNull(type.getMapKeyType()), field),
                        requireNonNull(type.getMapKeyType()),
                        field,
                        zone),
                    toBeam(member, requireNonNull(type.getMapValueType()), field, zone)));
        yield entries;
      }
      case ROW -> {
        Map<?, ?> members = as(Map.class, value);
        Schema schema = requireNonNull(type.getRowSchema());
        yield Row.withSchema(schema)
            .attachValues(
                schema.getFields().stream()
                    .map(
                        member ->
                            toBeam(members.get(member.getName()), member.getType(), field, zone))
                    .toArray());
      }
      case LOGICAL_TYPE -> logicalToBeam(value, type, field, zone);
    };
  }

  /** A map's key, which the steps hold as text. */
  private static @Nullable Object keyOf(String text, FieldType type, String field) {
    return switch (valueTypeOf(type)) {
      case BOOLEAN -> Json.parse(text, field);
      case TIME -> Instant.parse(text);
      default -> text;
    };
  }

  private static @Nullable Object logicalToBeam(
      Object value, FieldType type, String field, ZoneId zone) {
    Schema.LogicalType<Object, Object> logical = logicalOf(type);
    Function<String, Object> parser = SPELLED.get(logical.getIdentifier());
    if (INSTANTS.contains(logical.getIdentifier())) {
      return as(Instant.class, value);
    } else if (parser != null) {
      return parser.apply(Values.text(value, zone));
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.valueOf(as(Integer.class, names.getValuesMap().get(Values.text(value, zone))));
    }
    Object base = convert(value, logical.getBaseType(), field, zone);
    return base == null ? null : logical.toInputType(base);
  }

  private static Object number(BigDecimal number, TypeName type) {
    return switch (type) {
      case BYTE -> number.byteValueExact();
      case INT16 -> number.shortValueExact();
      case INT32 -> number.intValueExact();
      case INT64 -> number.longValueExact();
      case FLOAT -> finite(number.floatValue());
      case DOUBLE -> finite(number.doubleValue());
      default -> number;
    };
  }

  private static Object finite(Number number) {
    if (Double.isInfinite(number.doubleValue())) {
      throw new ArithmeticException("overflow");
    }
    return number;
  }

  private static byte[] bytes(String text) {
    if (!text.startsWith(HEX_PREFIX)) {
      throw new IllegalArgumentException("not hexadecimal");
    }
    return HexFormat.of().parseHex(text, HEX_PREFIX.length(), text.length());
  }

  private static <T> T as(Class<T> wanted, @Nullable Object value) {
    if (value == null || !wanted.isInstance(value)) {
      throw new IllegalArgumentException("not a " + wanted);
    }
    return wanted.cast(value);
  }

  private static FieldType itemOf(FieldType list) {
    return requireNonNull(list.getCollectionElementType());
  }

  @SuppressWarnings("unchecked") // It is given only its own values.
  private static Schema.LogicalType<Object, Object> logicalOf(FieldType type) {
    return (Schema.LogicalType<Object, Object>) requireNonNull(type.getLogicalType());
  }
}
