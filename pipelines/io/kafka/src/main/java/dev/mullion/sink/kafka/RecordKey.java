package dev.mullion.sink.kafka;

import dev.mullion.job.Setting;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** {@code key: [card]}: the fields that make a record's key, in place of {@code result_id}. */
record RecordKey(List<Field> fields, ZoneId zone) implements Serializable {
  static RecordKey read(Setting key, ZoneId zone) {
    List<Field> fields =
        key.list().stream().map(name -> Field.named(Values.composed(name.text()))).toList();
    if (fields.isEmpty()) {
      throw key.error("key must name at least one field, as in key: [card]");
    }
    return new RecordKey(fields, zone);
  }

  /**
   * One field's text, or a JSON list of the texts of several. Equal numbers are one key.
   *
   * @throws BadValueException if a field is null, which no key can tell from text
   */
  String of(Row row) {
    List<String> parts = new ArrayList<>();
    for (Field field : fields) {
      Object value = field.get(row);
      if (value == null) {
        throw new BadValueException(field.name(), null, "cannot be part of a record's key");
      }
      parts.add(
          Values.text(
              value instanceof BigDecimal number ? Decimals.shortest(number) : value, zone));
    }
    return parts.size() == 1 ? parts.get(0) : Json.text(parts, zone);
  }
}
