package dev.mullion.step;

import dev.mullion.flow.Origins;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.Timeout.Silence;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.time.Instant;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** A silence's row. Its last value holds the {@linkplain KeyFields#kindsOf kinds} of its key. */
public record SilenceRows(String step, Layout layout) implements ResultRows<Silence<Keyed<Long>>> {
  @Override
  public Row rowOf(Event<KV<Key, Silence<Keyed<Long>>>> event) {
    Key key = event.value().getKey();
    Silence<Keyed<Long>> silence = event.value().getValue();
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < key.size(); i++) {
      values[i] = KeyFields.value(key, i, silence.lastValue().value());
    }
    values[key.size()] = Instant.ofEpochMilli(silence.firstSeen().getMillis());
    values[key.size() + 1] = Instant.ofEpochMilli(silence.lastSeen().getMillis());
    values[key.size() + 2] = Instant.ofEpochMilli(silence.timedOutAt().getMillis());
    return Row.of(layout, values);
  }

  @Override
  public <V> Event<V> place(Event<KV<Key, Silence<Keyed<Long>>>> event, V value) {
    Silence<Keyed<Long>> silence = event.value().getValue();
    Position position =
        Origins.ofResult(
            step,
            event.value().getKey(),
            silence.lastValue().value(),
            silence.firstSeen().getMillis(),
            silence.timedOutAt().getMillis());
    return event.withValue(value).withPosition(position);
  }
}
