package dev.mullion.step;

import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import org.apache.beam.sdk.values.KV;

/** Turns the library's results into rows. */
@FunctionalInterface
public interface ResultRows<O> extends Serializable {
  /**
   * Returns the result's row.
   *
   * @throws dev.mullion.row.BadValueException if arithmetic over its aggregates cannot be done
   */
  Row rowOf(Event<KV<Key, O>> result);

  /** What to report of a result whose row could not be made. */
  default Row withoutComputed(Event<KV<Key, O>> result) {
    return rowOf(result);
  }

  /** The event that carries {@code value} on; by default at the result's time and position. */
  default <V> Event<V> place(Event<KV<Key, O>> result, V value) {
    return result.withValue(value);
  }

  /** The row with its revision, for results that have one. */
  default Result paneOf(O result, Row row) {
    return Result.of(row);
  }
}
