package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.expr.EventTime;
import dev.mullion.flow.Origins;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.util.Locale;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * A window's rows: its key, its bounds, what it computed, and then what says which pane it is.
 *
 * @param countSize the size of a count window, or null for the other types
 */
public record WindowRows(
    String step,
    Layout layout,
    Compute compute,
    @Nullable Integer countSize,
    boolean hasPanes,
    Origins origins)
    implements ResultRows<WindowResult<Aggregated>> {

  @Override
  public Row rowOf(Event<KV<Key, WindowResult<Aggregated>>> event) {
    WindowResult<Aggregated> result = event.value().getValue();
    long start = result.start() == null ? Compute.AT_FIRST_EVENT : result.startMillis();
    return rowOf(event.value().getKey(), result, compute.valuesOf(result.value(), null, start));
  }

  Row rowOf(Key key, WindowResult<Aggregated> result, @Nullable Object[] computed) {
    @Nullable Object[] values = new Object[layout.size()];
    long kinds = result.value().keyKinds();
    int next = 0;
    for (; next < key.size(); next++) {
      values[next] = KeyFields.value(key, next, kinds);
    }
    boolean bounded = result.start() != null;
    values[next++] = bounded ? EventTime.valueOf(result.startMillis()) : null;
    values[next++] = bounded ? EventTime.valueOf(result.endMillis()) : null;
    System.arraycopy(computed, 0, values, next, computed.length);
    next += computed.length;
    if (countSize != null) {
      values[next++] = result.count() == countSize;
    }
    if (hasPanes) {
      values[next++] = result.pane().name().toLowerCase(Locale.ROOT);
      values[next] = BigDecimal.valueOf(result.revision());
    }
    return Row.of(layout, values);
  }

  @Override
  public Row withoutComputed(Event<KV<Key, WindowResult<Aggregated>>> event) {
    return rowOf(
        event.value().getKey(), event.value().getValue(), new Object[compute.names().size()]);
  }

  @Override
  public <V> Event<V> place(Event<KV<Key, WindowResult<Aggregated>>> event, V value) {
    Key key = event.value().getKey();
    WindowResult<Aggregated> result = event.value().getValue();
    long kinds = result.value().keyKinds();
    // A count window's bounds grow from pane to pane; its position holds its run and its ordinal.
    Position position =
        countSize != null
            ? Origins.ofResult(step, key, kinds, origins.identify(event.position()))
            : Origins.ofResult(step, key, kinds, result.startMillis(), result.endMillis());
    return new Event<>(value, event.time(), position, event.watermark());
  }

  @Override
  public Result paneOf(WindowResult<Aggregated> result, Row row) {
    boolean retracts = result.pane() == WindowResult.Pane.RETRACT;
    return new Result(row, result.revision(), retracts ? Result.Change.RETRACT : Result.Change.PUT);
  }
}
