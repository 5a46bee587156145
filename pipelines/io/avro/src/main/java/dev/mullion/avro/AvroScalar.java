package dev.mullion.avro;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.Floats;
import dev.mullion.format.StoredValues;
import dev.mullion.row.Decimals;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.avro.Schema;

/** What a value that holds no others means. */
record AvroScalar(DataType type, AvroValues.Reader reader) {
  private interface OfBytes {
    void put(byte[] bytes, int start, int length, ValueSink out);
  }

  static AvroScalar of(Schema schema, String field, ZoneId zone) {
    return switch (schema.getType()) {
      case NULL -> new AvroScalar(Plain.ANY, (in, out) -> out.none());
      case BOOLEAN -> new AvroScalar(Plain.BOOLEAN, (in, out) -> out.truth(in.readBoolean()));
      case FLOAT ->
          new AvroScalar(
              Plain.DOUBLE,
              (in, out) ->
                  out.value(
                      Floats.decimal(Float.intBitsToFloat((int) in.readBits(Float.BYTES)), field)));
      case DOUBLE ->
          new AvroScalar(
              Plain.DOUBLE,
              (in, out) ->
                  StoredValues.binaryFloat(
                      Double.longBitsToDouble(in.readBits(Double.BYTES)), field, out));
      case ENUM -> {
        List<String> symbols = List.copyOf(schema.getEnumSymbols());
        yield new AvroScalar(
            Plain.TEXT, (in, out) -> out.value(symbols.get(in.readIndex(symbols.size()))));
      }
      case INT -> ofInt(schema, field);
      case LONG -> ofLong(schema, field, zone);
      default -> ofBytes(schema, field);
    };
  }

  private static AvroScalar ofInt(Schema schema, String field) {
    return switch (AvroSchemas.logicalType(schema)) {
      case "date" ->
          new AvroScalar(Plain.DATE_TEXT, (in, out) -> out.value(StoredValues.date(in.readInt())));
      case "time-millis" -> timeOfDay(1_000_000, field);
      default -> new AvroScalar(Plain.INTEGER, (in, out) -> out.decimal(in.readInt(), 0));
    };
  }

  private static AvroScalar ofLong(Schema schema, String field, ZoneId zone) {
    String logical = AvroSchemas.logicalType(schema);
    long unit = AvroSchemas.timeUnit(schema);
    if (unit > 0) {
      ZoneId clock = logical.startsWith("local-") ? zone.normalized() : ZoneOffset.UTC;
      return new AvroScalar(
          unit == 1 ? Plain.TIME_NANOS : Plain.TIME_MICROS,
          (in, out) -> StoredValues.time(in.readLong(), unit, clock, field, out));
    }
    return logical.equals("time-micros")
        ? timeOfDay(1_000, field)
        : new AvroScalar(
            Plain.INTEGER, (in, out) -> StoredValues.decimal(in.readLong(), 0, field, out));
  }

  private static AvroScalar timeOfDay(long unitNanos, String field) {
    return new AvroScalar(
        Plain.DATE_TEXT,
        (in, out) -> out.value(StoredValues.timeOfDay(in.readLong(), unitNanos, field)));
  }

  private static AvroScalar ofBytes(Schema schema, String field) {
    String logical = AvroSchemas.logicalType(schema);
    int width = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    DataType.Decimal decimal = AvroSchemas.decimal(schema);
    if (decimal != null) {
      return sized(
          decimal,
          width,
          (bytes, start, length, out) ->
              StoredValues.decimal(bytes, start, length, decimal.scale(), field, out));
    } else if (schema.getType() == Schema.Type.STRING) {
      return logical.equals(AvroSchemas.JSON)
          ? sized(
              Plain.ANY,
              width,
              (bytes, start, length, out) ->
                  out.value(StoredValues.json(bytes, start, length, field)))
          : sized(
              Plain.TEXT,
              width,
              (bytes, start, length, out) -> StoredValues.text(bytes, start, length, field, out));
    } else if (logical.equals("big-decimal") && width < 0) {
      return new AvroScalar(
          new DataType.Decimal(Decimals.MAX_DIGITS, 0), (in, out) -> bigDecimal(in, field, out));
    } else if (logical.equals("uuid") && width == 16) {
      return sized(
          Plain.TEXT,
          width,
          (bytes, start, length, out) -> out.value(StoredValues.uuid(bytes, start)));
    } else if (logical.equals("duration") && width == 12) {
      return sized(
          Plain.TEXT,
          width,
          (bytes, start, length, out) -> out.value(StoredValues.interval(bytes, start)));
    }
    return sized(
        Plain.TEXT,
        width,
        (bytes, start, length, out) -> out.value(StoredValues.bytes(bytes, start, length, field)));
  }

  /** A decimal that carries its own scale, after its digits. */
  private static void bigDecimal(AvroInput in, String field, ValueSink out) throws IOException {
    in.readLong();
    long length = in.readLong();
    int start = in.pass(length);
    StoredValues.decimal(in.bytes(), start, (int) length, in.readInt(), field, out);
  }

  /** {@code width} is negative if each value states its length. */
  private static AvroScalar sized(DataType type, int width, OfBytes meaning) {
    return new AvroScalar(
        type,
        (in, out) -> {
          long length = width < 0 ? in.readLong() : width;
          meaning.put(in.bytes(), in.pass(length), (int) length, out);
        });
  }
}
