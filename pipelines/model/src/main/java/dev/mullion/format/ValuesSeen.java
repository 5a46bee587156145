package dev.mullion.format;

import dev.mullion.format.DataType.Plain;
import dev.mullion.row.Decimals;
import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums up the values of one column, or of one place inside it, to choose their type. */
final class ValuesSeen implements Serializable {
  private static final long serialVersionUID = 1;

  /** The widest decimal that DuckDB, Spark, Flink and Trino read as one. */
  private static final int MOST_DIGITS = 38;

  /** Leaves 20 digits before the point, which is room for any 64-bit integer. */
  private static final int ROOMY_SCALE = 18;

  /** Objects with more names than this use them as keys. */
  private static final int MOST_MEMBERS = 200;

  /** Each level of lists is two in a file's schema, which readers limit. */
  private static final int MOST_DEPTH = 30;

  private enum Kind {
    NONE,
    TEXT,
    NUMBER,
    BOOLEAN,
    TIME,
    LIST,
    OBJECT,
    MIXED
  }

  private final ValueType stated;
  private Kind kind = Kind.NONE;

  private int wholeDigits = 1;
  private int writtenScale;
  private int neededScale;
  private boolean pastLong;
  private boolean pastDouble;

  private boolean pastNanos;
  private boolean pastMicros;

  private @Nullable ValuesSeen items;
  private final Map<String, ValuesSeen> members = new LinkedHashMap<>();

  ValuesSeen(ValueType stated) {
    this.stated = stated;
  }

  void add(@Nullable Object value, int depth) {
    if (value == null || kind == Kind.MIXED) {
      return;
    }
    Kind found = depth > MOST_DEPTH ? Kind.MIXED : kindOf(value);
    kind = kind == Kind.NONE || kind == found ? found : Kind.MIXED;
    if (kind == Kind.MIXED) {
      return;
    }
    if (value instanceof BigDecimal number) {
      addNumber(number);
    } else if (value instanceof Instant time) {
      pastMicros |= !StoredValues.canCount(time, 1_000);
      pastNanos |= !StoredValues.canCount(time, 1);
    } else if (value instanceof List<?> list) {
      ValuesSeen seen = items == null ? new ValuesSeen(ValueType.ANY) : items;
      items = seen;
      list.forEach(item -> seen.add(item, depth + 1));
    } else if (value instanceof Map<?, ?> object) {
      object.forEach(
          (name, member) ->
              members
                  .computeIfAbsent(name.toString(), absent -> new ValuesSeen(ValueType.ANY))
                  .add(member, depth + 1));
      if (members.size() > MOST_MEMBERS) {
        kind = Kind.MIXED;
        members.clear();
      }
    }
  }

  private static Kind kindOf(Object value) {
    if (value instanceof BigDecimal) {
      return Kind.NUMBER;
    } else if (value instanceof Instant) {
      return Kind.TIME;
    } else if (value instanceof Boolean) {
      return Kind.BOOLEAN;
    } else if (value instanceof List) {
      return Kind.LIST;
    }
    return value instanceof Map ? Kind.OBJECT : Kind.TEXT;
  }

  private void addNumber(BigDecimal number) {
    int whole = number.signum() == 0 ? 1 : number.precision() - number.scale();
    wholeDigits = Math.max(wholeDigits, whole);
    writtenScale = Math.max(writtenScale, number.scale());
    if (number.scale() > neededScale) {
      neededScale = Math.max(neededScale, number.stripTrailingZeros().scale());
    }
    pastLong |= whole > Decimals.LONG_DIGITS && number.toBigInteger().bitLength() >= Long.SIZE;
    pastDouble = pastDouble || !Floats.holdsExactly(number);
  }

  DataType type(boolean endless) {
    return switch (kind == Kind.NONE ? statedKind() : kind) {
      case NONE, TEXT -> Plain.TEXT;
      case MIXED -> Plain.ANY;
      case BOOLEAN -> Plain.BOOLEAN;
      case NUMBER -> numberType(endless);
      case TIME -> timeType();
      case LIST -> new DataType.ListOf(items == null ? Plain.TEXT : items.type(endless));
      case OBJECT -> objectType(endless);
    };
  }

  private Kind statedKind() {
    return switch (stated) {
      case INTEGER, DECIMAL, DOUBLE -> Kind.NUMBER;
      case BOOLEAN -> Kind.BOOLEAN;
      case TIME -> Kind.TIME;
      case LIST -> Kind.LIST;
      default -> Kind.NONE;
    };
  }

  private DataType numberType(boolean endless) {
    if (stated == ValueType.DOUBLE && !pastDouble) {
      return Plain.DOUBLE;
    }
    boolean whole = stated == ValueType.INTEGER ? neededScale == 0 : !endless && writtenScale == 0;
    if (whole && !pastLong) {
      return Plain.INTEGER;
    }
    int room = MOST_DIGITS - wholeDigits;
    if (neededScale > room) {
      return pastDouble ? Plain.TEXT : Plain.DOUBLE;
    }
    int wanted = whole ? 0 : endless ? Math.max(ROOMY_SCALE, neededScale) : writtenScale;
    int scale = Math.min(wanted, room);
    boolean small = !endless && wholeDigits + scale <= Decimals.LONG_DIGITS;
    return new DataType.Decimal(small ? Decimals.LONG_DIGITS : MOST_DIGITS, scale);
  }

  private DataType timeType() {
    if (!pastMicros) {
      return Plain.TIME_MICROS;
    }
    return pastNanos ? Plain.TEXT : Plain.TIME_NANOS;
  }

  private DataType objectType(boolean endless) {
    if (members.isEmpty()) {
      return Plain.ANY;
    }
    Map<String, DataType> fields = new LinkedHashMap<>();
    members.forEach((name, seen) -> fields.put(name, seen.type(endless)));
    return new DataType.Struct(fields);
  }
}
