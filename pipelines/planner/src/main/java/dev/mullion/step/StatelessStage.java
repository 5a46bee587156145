package dev.mullion.step;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stateless step's {@code where} and operation, over final rows or over panes. */
public record StatelessStage<V>(
    OutputMode<V> mode, @Nullable Expression where, RowMapper mapper, @Nullable EventTime eventTime)
    implements Stage<V, V> {
  @Override
  public Outcome map(Event<V> event, List<Event<V>> out) {
    Row row = mode.rowOf(event.value());
    if (row == null) {
      out.add(event);
      return Outcome.PASSED_ON;
    }
    Row seen = eventTime == null ? row : eventTime.addTo(row, event);
    if (where != null && !mode.isRetraction(event.value()) && !where.test(seen)) {
      drop(event, out);
      return Outcome.FILTERED;
    }
    List<Row> rows = mapper.map(row, seen);
    for (int i = 0; i < rows.size(); i++) {
      Position position = mapper.multiplies() ? event.position().then(i) : event.position();
      V value = mode.withRow(event.value(), rows.get(i));
      out.add(new Event<>(value, event.time(), position, event.watermark()));
    }
    return Outcome.USED;
  }

  @Override
  public Row reject(Event<V> event, List<Event<V>> out) {
    drop(event, out);
    return Objects.requireNonNull(mode.rowOf(event.value()));
  }

  private void drop(Event<V> event, List<Event<V>> out) {
    V marker = mode.dropped(event.value());
    if (marker != null) {
      out.add(event.withValue(marker));
    }
  }
}
