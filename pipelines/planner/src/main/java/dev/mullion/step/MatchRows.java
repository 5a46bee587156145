package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.Match;
import dev.mullion.transforms.Sides;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.values.KV;

/**
 * A match's rows, which are laid out as a window's. An event that a definition could not judge is
 * rejected here, since a condition with {@code lag} is evaluated after the shuffle.
 */
public record MatchRows(WindowRows windows)
    implements ResultRows<Sides<WindowResult<Aggregated>, Match.Failure<Keyed<MatchEvent>>>> {

  @Override
  public Row rowOf(
      Event<KV<Key, Sides<WindowResult<Aggregated>, Match.Failure<Keyed<MatchEvent>>>>> event) {
    var result = event.value().getValue();
    if (result.hasRight()) {
      throw result.right().exception();
    }
    return windows.rowOf(event.withValue(KV.of(event.value().getKey(), result.left())));
  }

  @Override
  public Row withoutComputed(
      Event<KV<Key, Sides<WindowResult<Aggregated>, Match.Failure<Keyed<MatchEvent>>>>> event) {
    var result = event.value().getValue();
    return result.hasRight()
        ? result.right().value().row()
        : windows.withoutComputed(event.withValue(KV.of(event.value().getKey(), result.left())));
  }
}
