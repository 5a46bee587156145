package dev.mullion.time;

import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** {@code time: [date, clock]}: the fields' text, with a space between. */
record JoinedFields(List<Field> parts, ZoneId zone) implements TimeFormula {
  @Override
  public List<String> fields() {
    return parts.stream().map(Field::name).toList();
  }

  @Override
  public @Nullable Object evaluate(Row row) {
    StringJoiner text = new StringJoiner(" ");
    for (Field part : parts) {
      Object value = part.get(row);
      String written = value == null ? "" : Values.text(value, zone).strip();
      // A date without its time of day would pass for midnight.
      if (written.isEmpty()) {
        return null;
      }
      text.add(written);
    }
    return text.toString();
  }
}
