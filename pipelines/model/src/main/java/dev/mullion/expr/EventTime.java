package dev.mullion.expr;

import dev.mullion.row.Extension;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code event_time}: a row's time, for the settings of a step or a sink that name it. They read a
 * copy of the row that has the field, and the row itself goes on without it.
 */
public final class EventTime implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String NAME = "event_time";

  private final Extension field = new Extension(List.of(NAME));

  public static boolean isNamedBy(String field) {
    return Layout.fold(field).equals(NAME);
  }

  /** For one expression; null if that does not name it. */
  public static @Nullable EventTime of(Expression expression) {
    return expression.fields().stream().anyMatch(EventTime::isNamedBy) ? new EventTime() : null;
  }

  /** The row with its event's time, unless it has a field of that name. */
  public Row addTo(Row row, Event<?> event) {
    return field.isIn(row) ? row : field.apply(row, new @Nullable Object[] {timeOf(event)});
  }

  /** Null for the end of time, which stamps a global window's final row and is no date. */
  public static @Nullable Instant valueOf(long millis) {
    return millis >= Event.MAX_TIME ? null : Instant.ofEpochMilli(millis);
  }

  private static @Nullable Instant timeOf(Event<?> event) {
    Instant time = valueOf(event.time());
    return time == null ? null : time.plusNanos(event.position().nanos());
  }
}
