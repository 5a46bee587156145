package dev.mullion.step;

import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.values.KV;

/** What comes after the library's transform in a stateful step. */
public record ResultStage<O, V>(OutputMode<V> mode, ResultRows<O> rows)
    implements Stage<KV<Key, O>, V> {
  @Override
  public Outcome map(Event<KV<Key, O>> event, List<Event<V>> out) {
    O result = event.value().getValue();
    Row row = rows.rowOf(event);
    out.add(rows.place(event, mode.of(rows.paneOf(result, row))));
    return Outcome.USED;
  }

  @Override
  public Row reject(Event<KV<Key, O>> event, List<Event<V>> out) {
    O result = event.value().getValue();
    Row row = rows.withoutComputed(event);
    V marker = mode.dropped(mode.of(rows.paneOf(result, row)));
    if (marker != null) {
      out.add(rows.place(event, marker));
    }
    return row;
  }
}
