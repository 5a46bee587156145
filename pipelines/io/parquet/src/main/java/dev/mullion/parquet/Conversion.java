package dev.mullion.parquet;

import static dev.mullion.parquet.PageValues.length;
import static dev.mullion.parquet.PageValues.start;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.Floats;
import dev.mullion.format.StoredValues;
import dev.mullion.row.ValueSink;
import dev.mullion.row.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a column's stored values mean. */
record Conversion(DataType type, Put put) {
  /** Gives one stored value, in the form of {@link PageValues}, to {@code out}. */
  interface Put {
    void put(long raw, byte[] bytes, ValueSink out);
  }

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MILLIS = 1_000_000;
  private static final long MICROS = 1_000;

  /** Writers state a type in the newer way, the older, or both. */
  static Conversion of(SchemaElement column, String field, ZoneId zone) throws IOException {
    LogicalType logical = column.isSetLogicalType() ? column.getLogicalType() : new LogicalType();
    ConvertedType converted = column.getConverted_type();
    if (column.getType() == Type.FIXED_LEN_BYTE_ARRAY && column.getType_length() <= 0) {
      throw new DamagedParquetException("the column " + Values.describe(field) + " has no width");
    }
    if (logical.isSetUNKNOWN()) {
      return new Conversion(Plain.ANY, (raw, bytes, out) -> out.none());
    }
    if (logical.isSetDECIMAL()) {
      return decimal(column, logical.getDECIMAL(), field);
    } else if (converted == ConvertedType.DECIMAL) {
      return decimal(column, new DecimalType(column.getScale(), column.getPrecision()), field);
    }
    return switch (column.getType()) {
      case BOOLEAN -> new Conversion(Plain.BOOLEAN, (raw, bytes, out) -> out.truth(raw != 0));
      case FLOAT ->
          new Conversion(
              Plain.DOUBLE,
              (raw, bytes, out) ->
                  out.value(Floats.decimal(Float.intBitsToFloat((int) raw), field)));
      case DOUBLE ->
          new Conversion(
              Plain.DOUBLE,
              (raw, bytes, out) ->
                  StoredValues.binaryFloat(Double.longBitsToDouble(raw), field, out));
      case INT96 ->
          new Conversion(
              Plain.TIME_NANOS, (raw, bytes, out) -> out.value(int96(bytes, start(raw), field)));
      case INT32, INT64 -> ofInteger(column, logical, field, zone);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(column, logical, field);
    };
  }

  private static Conversion decimal(SchemaElement column, DecimalType decimal, String field)
      throws IOException {
    int scale = decimal.getScale();
    DataType type = new DataType.Decimal(decimal.getPrecision(), scale);
    return switch (column.getType()) {
      case INT32, INT64 ->
          new Conversion(type, (raw, bytes, out) -> StoredValues.decimal(raw, scale, field, out));
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
          new Conversion(
              type,
              (raw, bytes, out) ->
                  StoredValues.decimal(bytes, start(raw), length(raw), scale, field, out));
      default ->
          throw new DamagedParquetException(
              "the column " + Values.describe(field) + " cannot hold decimals");
    };
  }

  private static Conversion ofInteger(
      SchemaElement column, LogicalType logical, String field, ZoneId zone) {
    ConvertedType converted = column.getConverted_type();
    if (logical.isSetTIMESTAMP()) {
      ZoneId clock =
          logical.getTIMESTAMP().isIsAdjustedToUTC() ? ZoneOffset.UTC : zone.normalized();
      return time(nanosOf(logical.getTIMESTAMP().getUnit()), clock, field);
    } else if (converted == ConvertedType.TIMESTAMP_MILLIS
        || converted == ConvertedType.TIMESTAMP_MICROS) {
      return time(
          converted == ConvertedType.TIMESTAMP_MILLIS ? MILLIS : MICROS, ZoneOffset.UTC, field);
    } else if (logical.isSetTIME()) {
      return timeOfDay(nanosOf(logical.getTIME().getUnit()), field);
    } else if (converted == ConvertedType.TIME_MILLIS || converted == ConvertedType.TIME_MICROS) {
      return timeOfDay(converted == ConvertedType.TIME_MILLIS ? MILLIS : MICROS, field);
    } else if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return new Conversion(
          Plain.DATE_TEXT, (raw, bytes, out) -> out.value(StoredValues.date((int) raw)));
    }
    boolean unsigned =
        logical.isSetINTEGER()
            ? !logical.getINTEGER().isIsSigned()
            : converted == ConvertedType.UINT_32 || converted == ConvertedType.UINT_64;
    if (!unsigned) {
      return new Conversion(
          Plain.INTEGER, (raw, bytes, out) -> StoredValues.decimal(raw, 0, field, out));
    }
    long mask = column.getType() == Type.INT32 ? 0xffff_ffffL : -1;
    return new Conversion(
        Plain.INTEGER, (raw, bytes, out) -> out.value(StoredValues.unsigned(raw & mask)));
  }

  private static Conversion ofBytes(SchemaElement column, LogicalType logical, String field) {
    ConvertedType converted = column.getConverted_type();
    int width = column.getType() == Type.BYTE_ARRAY ? 0 : column.getType_length();
    Put text = (raw, bytes, out) -> StoredValues.text(bytes, start(raw), length(raw), field, out);
    if (logical.isSetSTRING()
        || logical.isSetENUM()
        || converted == ConvertedType.UTF8
        || converted == ConvertedType.ENUM) {
      return new Conversion(Plain.TEXT, text);
    } else if (logical.isSetJSON() || converted == ConvertedType.JSON) {
      return new Conversion(
          Plain.ANY,
          (raw, bytes, out) -> out.value(StoredValues.json(bytes, start(raw), length(raw), field)));
    } else if (logical.isSetUUID() && width == 16) {
      return new Conversion(
          Plain.TEXT, (raw, bytes, out) -> out.value(StoredValues.uuid(bytes, start(raw))));
    } else if (logical.isSetFLOAT16() && width == 2) {
      return new Conversion(
          Plain.DOUBLE, (raw, bytes, out) -> out.value(half(bytes, start(raw), field)));
    } else if (converted == ConvertedType.INTERVAL && width == 12) {
      return new Conversion(
          Plain.TEXT, (raw, bytes, out) -> out.value(StoredValues.interval(bytes, start(raw))));
    }
    return new Conversion(
        Plain.TEXT,
        (raw, bytes, out) -> out.value(StoredValues.bytes(bytes, start(raw), length(raw), field)));
  }

  private static long nanosOf(TimeUnit unit) {
    return unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : 1;
  }

  private static Conversion time(long unitNanos, ZoneId clock, String field) {
    return new Conversion(
        unitNanos == 1 ? Plain.TIME_NANOS : Plain.TIME_MICROS,
        (raw, bytes, out) -> StoredValues.time(raw, unitNanos, clock, field, out));
  }

  private static Conversion timeOfDay(long unitNanos, String field) {
    return new Conversion(
        Plain.DATE_TEXT,
        (raw, bytes, out) -> out.value(StoredValues.timeOfDay(raw, unitNanos, field)));
  }

  /** Impala's, Hive's and Spark's time: nanoseconds of the day, and then the Julian day. */
  private static Instant int96(byte[] bytes, int start, String field) {
    ByteBuffer value = ByteBuffer.wrap(bytes, start, 12).order(ByteOrder.LITTLE_ENDIAN);
    long nanos = value.getLong();
    return StoredValues.instant((value.getInt() - JULIAN_DAY_OF_1970) * 86_400, nanos, field);
  }

  private static @Nullable BigDecimal half(byte[] bytes, int start, String field) {
    int exponent = bytes[start + 1] >> 2 & 0x1f;
    int fraction = (bytes[start + 1] & 3) << 8 | (bytes[start] & 0xff);
    float size;
    if (exponent == 0x1f) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      size =
          exponent == 0
              ? Math.scalb((float) fraction, -24)
              : Math.scalb((float) (fraction | 0x400), exponent - 25);
    }
    return Floats.decimal(bytes[start + 1] < 0 ? -size : size, field);
  }
}
