package dev.mullion.format;

import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.util.Map;

/** The type of a stored field. Any value may also be null. */
public sealed interface DataType extends Serializable {
  /** What expressions know of such a field. */
  ValueType valueType();

  /** The types that need no more said. */
  enum Plain implements DataType {
    /** Values of several types, which a typed file holds as JSON text. */
    ANY(ValueType.ANY),
    TEXT(ValueType.TEXT),
    /** A day or a time of day, as ISO 8601 text, which is read as a time where one is wanted. */
    DATE_TEXT(ValueType.ANY),
    /** When written, it fits 64 bits. */
    INTEGER(ValueType.INTEGER),
    /** A binary float, whose value in a row is its shortest decimal. */
    DOUBLE(ValueType.DOUBLE),
    BOOLEAN(ValueType.BOOLEAN),
    TIME_MICROS(ValueType.TIME),
    TIME_NANOS(ValueType.TIME);

    private final ValueType valueType;

    Plain(ValueType valueType) {
      this.valueType = valueType;
    }

    @Override
    public ValueType valueType() {
      return valueType;
    }
  }

  /** Up to {@code precision} digits, of which {@code scale} follow the point. */
  record Decimal(int precision, int scale) implements DataType {
    @Override
    public ValueType valueType() {
      return ValueType.DECIMAL;
    }
  }

  /** A list whose items have one type. */
  record ListOf(DataType item) implements DataType {
    @Override
    public ValueType valueType() {
      return ValueType.LIST;
    }
  }

  /** An object with any names, whose values have one type. */
  record MapOf(DataType value) implements DataType {
    @Override
    public ValueType valueType() {
      return ValueType.ANY;
    }
  }

  /** An object with fixed names, in order. */
  record Struct(Map<String, DataType> fields) implements DataType {
    @Override
    public ValueType valueType() {
      return ValueType.ANY;
    }
  }
}
