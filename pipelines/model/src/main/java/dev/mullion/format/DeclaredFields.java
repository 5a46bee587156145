package dev.mullion.format;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.DayOrder;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code fields: {zip: text, n: integer}}: gives fields their types as records are read. A declared
 * field may be absent or null. Threads may share one.
 */
public final class DeclaredFields implements Serializable {
  /** The checkpoints of a replay hold this object. */
  private static final long serialVersionUID = 1;

  public static final DeclaredFields NONE = new DeclaredFields(List.of());

  /** {@code readers} are tried in turn on a time. */
  private record Declared(Field field, ValueType type, List<TimeReader> readers)
      implements Serializable {}

  private final List<Declared> fields;

  private DeclaredFields(List<Declared> fields) {
    this.fields = fields;
  }

  /**
   * Reads the {@code fields} of a source or a table.
   *
   * @param time the source's time field, whose format also serves other times that have no usual
   *     spelling
   * @param zone that of times without an offset
   */
  public static DeclaredFields read(Settings source, @Nullable TimeField time, ZoneId zone) {
    Setting written = source.find("fields").orElse(null);
    if (written == null) {
      return NONE;
    }
    if (!written.isMapping()) {
      throw written.error(
          "fields must give each field its type, as in fields: {zip: text, n: integer}");
    }
    List<Declared> fields = new ArrayList<>();
    written
        .settings()
        .entries()
        .forEach(
            (name, type) ->
                fields.add(
                    new Declared(Field.named(name), typeOf(type), readersOf(name, time, zone))));
    return new DeclaredFields(List.copyOf(fields));
  }

  private static ValueType typeOf(Setting type) {
    return ValueType.valueOf(
        type.oneOf("text", "integer", "decimal", "double", "boolean", "time")
            .toUpperCase(Locale.ROOT));
  }

  private static List<TimeReader> readersOf(String name, @Nullable TimeField time, ZoneId zone) {
    if (time == null) {
      return List.of(TimeReader.ofAnySpelling(zone));
    }
    return Layout.fold(name).equals(Layout.fold(time.field().name()))
        ? List.of(time.reader())
        : List.of(TimeReader.ofAnySpelling(zone), time.reader());
  }

  /** Each field's type, by the job's name for it, in the job's order. */
  public Map<String, ValueType> types() {
    Map<String, ValueType> types = new LinkedHashMap<>();
    fields.forEach(declared -> types.put(declared.field.name(), declared.type));
    return Collections.unmodifiableMap(types);
  }

  /** These fields in one file, for one thread. */
  public DeclaredFields settledBy(DayOrder.Settler file) {
    return new DeclaredFields(
        fields.stream()
            .map(
                declared ->
                    new Declared(
                        declared.field,
                        declared.type,
                        declared.readers.stream().map(reader -> reader.settledBy(file)).toList()))
            .toList());
  }

  public boolean isEmpty() {
    return fields.isEmpty();
  }

  public Set<String> names() {
    return types().keySet();
  }

  /**
   * The row with each declared field's value in its type.
   *
   * @throws BadValueException if a value does not fit
   */
  public Row apply(Row row) {
    if (fields.isEmpty()) {
      return row;
    }
    @Nullable Object[] values = row.copyValues(row.layout().size());
    for (Declared declared : fields) {
      Object value = declared.field.get(row);
      if (value != null) {
        declared.field.replace(values, row.layout(), convert(value, declared));
      }
    }
    return Row.of(row.layout(), values);
  }

  private static @Nullable Object convert(Object value, Declared declared) {
    String name = declared.field.name();
    if ((value instanceof Map && declared.type != ValueType.TIME) || value instanceof List) {
      throw new BadValueException(
          name, value, "is not a single value, as its entry in fields says");
    }
    if (declared.type != ValueType.TEXT && Values.isText(value) && value.toString().isBlank()) {
      return null;
    }
    return switch (declared.type) {
      case TEXT -> Values.isText(value) ? value : Values.text(value, ZoneOffset.UTC);
      case BOOLEAN -> truth(value, name);
      case TIME -> time(value, declared);
      default -> number(value, declared.type, name);
    };
  }

  private static @Nullable BigDecimal number(Object value, ValueType type, String name) {
    BigDecimal number = Values.number(value, name);
    if (number == null || type == ValueType.DECIMAL) {
      return number;
    }
    if (type == ValueType.INTEGER) {
      if (number.scale() > 0 && number.stripTrailingZeros().scale() > 0) {
        throw new BadValueException(
            name, value, "is not an integer; declare it decimal to keep fractions");
      }
      return number.setScale(0, RoundingMode.UNNECESSARY);
    }
    double nearest = number.doubleValue();
    if (Double.isInfinite(nearest)) {
      throw new BadValueException(name, value, "is too large for a double; declare it decimal");
    }
    return Floats.decimal(nearest, name);
  }

  private static boolean truth(Object value, String name) {
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new BadValueException(name, value, "is not true or false");
    };
  }

  private static Instant time(Object value, Declared declared) {
    String fault = null;
    for (TimeReader reader : declared.readers) {
      try {
        return reader.readExact(value);
      } catch (BadTimeException e) {
        fault = fault == null ? e.getMessage() : fault;
      }
    }
    throw new BadValueException(declared.field.name(), value, String.valueOf(fault));
  }
}
