package dev.mullion.init;

import static java.time.ZoneOffset.UTC;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one field have in common. */
final class FieldProfile {
  static final int MOST_FIELDS = 200;

  private static final int LONGEST_NAME = 100;
  private static final int MOST_DISTINCT = 50;
  private static final TimeReader TIMES = TimeReader.ofAnySpelling(UTC);

  /** A postcode or a phone number, which would lose its start as a number. */
  private static final Pattern CODE = Pattern.compile("(?s)\\s*(0\\d|\\+).*");

  private final boolean textMayBeNumber;
  private final Set<Integer> hashes = new HashSet<>();
  private @Nullable String type;
  private boolean isNested;
  private long count;

  /** Without {@code textMayBeNumber}, as in JSON, what was written as text stays text. */
  FieldProfile(boolean textMayBeNumber) {
    this.textMayBeNumber = textMayBeNumber;
  }

  /** Gives each value that is not null with its dotted name. A list is one value. */
  static void forEachLeaf(Row row, BiConsumer<String, Object> action) {
    forEachLeaf("", row.toMap(), action);
  }

  /** The values of each field of a few rows. */
  static Map<String, List<Object>> columnsOf(List<Row> rows) {
    Map<String, List<Object>> columns = new LinkedHashMap<>();
    for (Row row : rows) {
      forEachLeaf(
          row,
          (name, value) -> columns.computeIfAbsent(name, absent -> new ArrayList<>()).add(value));
    }
    return columns;
  }

  private static void forEachLeaf(
      String prefix, Map<?, ?> object, BiConsumer<String, Object> action) {
    object.forEach(
        (member, value) -> {
          String name = prefix + member;
          if (value == null || member.toString().isBlank() || name.length() > LONGEST_NAME) {
            return;
          }
          if (value instanceof Map<?, ?> inner && !inner.containsKey("$date")) {
            forEachLeaf(name + ".", inner, action);
          } else {
            action.accept(name, value);
          }
        });
  }

  void observe(Object value) {
    count++;
    if (hashes.size() <= MOST_DISTINCT) {
      hashes.add(value.toString().hashCode());
    }
    isNested |= value instanceof List || value instanceof Map;
    if (!isNested && !"text".equals(type)) {
      String own = typeOf(value);
      type =
          type == null || type.equals(own)
              ? own
              : isNumber(type) && isNumber(own) ? "decimal" : "text";
    }
  }

  /** The entry in {@code fields} that all the values fit, if there is one. */
  Optional<String> type() {
    return isNested ? Optional.empty() : Optional.ofNullable(type);
  }

  boolean isNumber() {
    return type().filter(FieldProfile::isNumber).isPresent();
  }

  /** Whether most of {@code rows} have one of a few values, which makes a good example of a key. */
  boolean groups(long rows) {
    return !isNested
        && hashes.size() > 1
        && hashes.size() <= MOST_DISTINCT
        && hashes.size() < count
        && 2 * count > rows;
  }

  private static boolean isNumber(String type) {
    return type.equals("integer") || type.equals("decimal");
  }

  private String typeOf(Object value) {
    if (value instanceof Boolean) {
      return "boolean";
    } else if (value instanceof Instant) {
      return "time";
    }
    try {
      if (value instanceof BigDecimal || Values.readsAsNumber(value)) {
        boolean staysText =
            Values.isText(value) && (!textMayBeNumber || CODE.matcher(value.toString()).matches());
        BigDecimal number = staysText ? null : Values.number(value, "");
        return number == null ? "text" : number.scale() <= 0 ? "integer" : "decimal";
      }
      TIMES.readExact(value);
      return "time";
    } catch (BadValueException | BadTimeException e) {
      return "text";
    }
  }
}
