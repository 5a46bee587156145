package dev.mullion.step;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.flow.Fields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * {@code event_time}: a row's time, for the settings of a step that names it. They read a copy of
 * the row that has the field, and the row itself goes on without it.
 */
final class EventTime implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String NAME = "event_time";

  private final Extension field = new Extension(List.of(NAME));

  static boolean isNamed(String field) {
    return Layout.fold(field).equals(NAME);
  }

  /** The types of {@code fields} as a step's settings see them. */
  static FieldTypes typesOf(Fields fields) {
    return field ->
        isNamed(field) && !fields.hasMore() && !fields.surelyHas(field)
            ? Type.TIME
            : fields.typeOf(field);
  }

  /** The row with its event's time, unless it has a field of that name. */
  Row addTo(Row row, Event<?> event) {
    return field.isIn(row)
        ? row
        : field.apply(
            row,
            new Object[] {Instant.ofEpochMilli(event.time()).plusNanos(event.position().nanos())});
  }
}
