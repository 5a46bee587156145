package dev.mullion.avro;

import dev.mullion.format.DataType;
import dev.mullion.format.Floats;
import dev.mullion.format.StoredValues;
import dev.mullion.row.Decimals;
import dev.mullion.row.Json;
import dev.mullion.row.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Encodes values in the schemas that hold them exactly. For one thread. */
final class AvroOutput {
  private final ZoneId zone;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);

  AvroOutput(ZoneId zone) {
    this.zone = zone;
  }

  /** Whether the value comes back as it is from being written in this schema. */
  static boolean holds(Schema schema, @Nullable Object value) {
    if (schema.isUnion()) {
      return branchFor(schema, value) >= 0;
    }
    if (value == null) {
      return schema.getType() == Schema.Type.NULL;
    }
    return switch (schema.getType()) {
      case BOOLEAN -> value instanceof Boolean;
      case STRING ->
          Values.isText(value) || AvroSchemas.logicalType(schema).equals(AvroSchemas.JSON);
      case ENUM -> Values.isText(value) && schema.hasEnumSymbol(value.toString());
      case ARRAY ->
          value instanceof List<?> items
              && items.stream().allMatch(item -> holds(schema.getElementType(), item));
      case MAP ->
          value instanceof Map<?, ?> members
              && members.values().stream().allMatch(item -> holds(schema.getValueType(), item));
      case RECORD -> value instanceof Map<?, ?> members && holdsMembers(schema, members);
      default ->
          value instanceof Instant time
              ? holdsTime(schema, time)
              : value instanceof BigDecimal number && holdsNumber(schema, number);
    };
  }

  private static boolean holdsMembers(Schema record, Map<?, ?> members) {
    int placed = 0;
    for (Schema.Field field : record.getFields()) {
      Object value = members.get(AvroSchemas.nameOf(field));
      if (!holds(field.schema(), value)) {
        return false;
      }
      placed += value == null ? 0 : 1;
    }
    return placed == members.values().stream().filter(Objects::nonNull).count();
  }

  private static boolean holdsTime(Schema schema, Instant time) {
    long unit = AvroSchemas.timeUnit(schema);
    return unit > 0
        && AvroSchemas.logicalType(schema).startsWith("timestamp")
        && StoredValues.canCount(time, unit);
  }

  private static boolean holdsNumber(Schema schema, BigDecimal number) {
    DataType.Decimal decimal = AvroSchemas.decimal(schema);
    int scale = decimal == null ? 0 : decimal.scale();
    if (schema.getType() == Schema.Type.DOUBLE) {
      return Floats.holdsExactly(number);
    } else if (Math.abs((long) scale) > Decimals.MAX_DIGITS + Decimals.MAX_EXPONENT
        || (number.scale() > scale && number.stripTrailingZeros().scale() > scale)) {
      return false;
    }
    BigDecimal scaled = number.setScale(scale, RoundingMode.UNNECESSARY);
    int bits = scaled.unscaledValue().bitLength();
    if (decimal != null) {
      return scaled.precision() <= decimal.precision()
          && (schema.getType() == Schema.Type.BYTES || bits / Byte.SIZE < schema.getFixedSize());
    }
    return AvroSchemas.logicalType(schema).isEmpty()
        && ((schema.getType() == Schema.Type.LONG && bits < Long.SIZE)
            || (schema.getType() == Schema.Type.INT && bits < Integer.SIZE));
  }

  private static int branchFor(Schema union, @Nullable Object value) {
    List<Schema> branches = union.getTypes();
    for (int i = 0; i < branches.size(); i++) {
      if (holds(branches.get(i), value)) {
        return i;
      }
    }
    // A union has room for one long, so a time that cannot have it is written out as text.
    Integer text = union.getIndexNamed("string");
    return value instanceof Instant && text != null && union.getIndexNamed("long") != null
        ? text
        : -1;
  }

  /** {@code header}, and then a row that the schema holds. */
  byte[] encode(byte[] header, Schema record, Map<String, @Nullable Object> row) {
    bytes.reset();
    bytes.writeBytes(header);
    try {
      write(record, row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void write(Schema schema, @Nullable Object value) throws IOException {
    if (schema.isUnion()) {
      List<Schema> branches = schema.getTypes();
      boolean onlyNullable = branches.size() == 2 && branches.get(0).getType() == Schema.Type.NULL;
      int branch = onlyNullable && value != null ? 1 : branchFor(schema, value);
      out.writeIndex(branch);
      write(branches.get(branch), value);
    } else if (value != null) {
      writePresent(schema, value);
    }
  }

  private void writePresent(Schema schema, Object value) throws IOException {
    switch (schema.getType()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case STRING ->
          out.writeString(
              AvroSchemas.logicalType(schema).equals(AvroSchemas.JSON)
                  ? Json.text(value, zone)
                  : Values.text(value, zone));
      case ENUM -> out.writeEnum(schema.getEnumOrdinal(value.toString()));
      case DOUBLE -> out.writeDouble(((BigDecimal) value).doubleValue());
      case INT, LONG ->
          out.writeLong(
              value instanceof Instant time
                  ? StoredValues.count(time, AvroSchemas.timeUnit(schema))
                  : ((BigDecimal) value).longValueExact());
      case BYTES -> out.writeBytes(unscaled(schema, value).toByteArray());
      case FIXED ->
          out.writeFixed(
              StoredValues.twosComplement(unscaled(schema, value), schema.getFixedSize()));
      case ARRAY -> {
        out.setItemCount(((List<?>) value).size());
        for (Object item : (List<?>) value) {
          write(schema.getElementType(), item);
        }
        out.writeArrayEnd();
      }
      case MAP -> {
        out.setItemCount(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
          out.writeString(member.getKey().toString());
          write(schema.getValueType(), member.getValue());
        }
        out.writeMapEnd();
      }
      case RECORD -> {
        for (Schema.Field field : schema.getFields()) {
          write(field.schema(), ((Map<?, ?>) value).get(AvroSchemas.nameOf(field)));
        }
      }
      default ->
          throw new IllegalArgumentException(schema + " cannot hold " + Values.describe(value));
    }
  }

  private static BigInteger unscaled(Schema decimal, Object number) {
    int scale = Objects.requireNonNull(AvroSchemas.decimal(decimal)).scale();
    return ((BigDecimal) number).setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
  }
}
