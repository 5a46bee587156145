package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.expr.EventTime;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code trailing} and {@code running}: the event's fields, and then each computed one
 * over each range.
 *
 * @param lengths of the ranges in milliseconds; none for {@code running}
 */
public record PerEventRows<A>(
    Extension fields,
    Compute compute,
    @Nullable EventTime eventTime,
    List<Long> lengths,
    SerializableFunction<A, List<Aggregated>> ranges)
    implements ResultRows<KV<Keyed<Inputs>, A>> {
  @Override
  public Row rowOf(Event<KV<Key, KV<Keyed<Inputs>, A>>> event) {
    KV<Keyed<Inputs>, A> result = event.value().getValue();
    List<Aggregated> answers = ranges.apply(result.getValue());
    Row row = result.getKey().row();
    Row seen = eventTime == null || !compute.readsOwnFields() ? row : eventTime.addTo(row, event);
    @Nullable Object[] values = new Object[fields.names().size()];
    for (int range = 0; range < answers.size(); range++) {
      long start = lengths.isEmpty() ? Compute.AT_FIRST_EVENT : event.time() - lengths.get(range);
      @Nullable Object[] computed = compute.valuesOf(answers.get(range), seen, start);
      for (int i = 0; i < computed.length; i++) {
        values[i * answers.size() + range] = computed[i];
      }
    }
    return fields.apply(row, values);
  }

  @Override
  public Row withoutComputed(Event<KV<Key, KV<Keyed<Inputs>, A>>> event) {
    return event.value().getValue().getKey().row();
  }
}
