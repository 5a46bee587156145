package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.KindsCarry;
import dev.mullion.job.Span;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.Carry;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.event.Event;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a window of several sizes, which have each computed field for each size in turn.
 *
 * @param longest the place of the size that covers the whole window
 */
public record SizedWindowRows(WindowRows windows, List<Span> spans, ZoneId zone, int longest)
    implements ResultRows<WindowResult<List<Aggregated>>> {

  @Override
  public Row rowOf(Event<KV<Key, WindowResult<List<Aggregated>>>> event) {
    List<Aggregated> sizes = event.value().getValue().value();
    @Nullable Object[] computed = emptyFields(event);
    for (int size = 0; size < sizes.size(); size++) {
      @Nullable Object[] values =
          windows
              .compute()
              .valuesOf(sizes.get(size), null, startOf(size, event.value().getValue()));
      for (int field = 0; field < values.length; field++) {
        computed[field * sizes.size() + size] = values[field];
      }
    }
    return windows.rowOf(event.value().getKey(), whole(event.value().getValue()), computed);
  }

  private long startOf(int size, WindowResult<?> result) {
    Span span = spans.get(size);
    if (size == longest) {
      return result.startMillis();
    } else if (span.months() == 0) {
      return result.endMillis() - span.millis();
    }
    ZonedDateTime end = Instant.ofEpochMilli(result.endMillis()).atZone(zone);
    return end.minusMonths(span.months()).toInstant().toEpochMilli();
  }

  @Override
  public Row withoutComputed(Event<KV<Key, WindowResult<List<Aggregated>>>> event) {
    return windows.rowOf(
        event.value().getKey(), whole(event.value().getValue()), emptyFields(event));
  }

  private @Nullable Object[] emptyFields(Event<KV<Key, WindowResult<List<Aggregated>>>> event) {
    return new Object[windows.compute().names().size() * event.value().getValue().value().size()];
  }

  @Override
  public <V> Event<V> place(Event<KV<Key, WindowResult<List<Aggregated>>>> event, V value) {
    return windows.place(
        event.withValue(KV.of(event.value().getKey(), whole(event.value().getValue()))), value);
  }

  @Override
  public Result paneOf(WindowResult<List<Aggregated>> result, Row row) {
    return windows.paneOf(whole(result), row);
  }

  private WindowResult<Aggregated> whole(WindowResult<List<Aggregated>> result) {
    return result.withValue(result.value().get(longest));
  }

  /**
   * {@link KindsCarry} for the size at the place {@code longest}, from which rows take their key.
   */
  public record LongestKindsCarry(int longest) implements Carry<List<Aggregated>> {
    private static final KindsCarry KINDS = new KindsCarry();

    @Override
    public List<Aggregated> apply(List<Aggregated> sizes, List<Aggregated> kept) {
      List<Aggregated> carried = new ArrayList<>(sizes);
      carried.set(longest, KINDS.apply(sizes.get(longest), kept.get(0)));
      return carried;
    }

    @Override
    public List<Aggregated> keep(List<Aggregated> emitted) {
      return List.of(KINDS.keep(emitted.get(longest)));
    }
  }
}
