package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.plan.Step;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code event_time}: a row's time, for the settings of a step that names it. They read a copy of
 * the row that has the field, and the row itself goes on without it.
 */
public final class EventTime implements Serializable {
  private static final long serialVersionUID = 1;

  private final Extension field = new Extension(List.of(Step.EVENT_TIME));

  /** For the settings that read the input of {@code step}; null if none names it. */
  public static @Nullable EventTime of(Step step) {
    return step.readsEventTime() ? new EventTime() : null;
  }

  /** For one expression; null if that does not name it. */
  public static @Nullable EventTime of(Expression expression) {
    return expression.fields().stream().anyMatch(Step::isEventTime) ? new EventTime() : null;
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
