package dev.mullion.step;

import dev.mullion.flow.Count;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.Step;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.lookup.Lookup;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code lookup}: adds to each row of a batch its match in the table.
 *
 * @param counted the step for which to count the unmatched rows, or null not to
 */
public record TableJoiner<V>(
    OutputMode<V> mode, RowFinder finder, RowJoiner joiner, @Nullable String counted)
    implements Lookup.BatchEnricher<Key, V, Row, V> {

  public static <V> TableJoiner<V> of(
      Step step, LookupOperation lookup, OutputMode<V> mode, boolean counts) {
    return new TableJoiner<>(
        mode,
        new RowFinder(step.key().fields(), lookup.tableKey().fields()),
        new RowJoiner(lookup.prefix(), lookup.columns().names()),
        counts ? step.name() : null);
  }

  @Override
  public List<Event<V>> enrich(List<Event<V>> batch, Lookup.Rows<Key, Row> table) {
    List<Event<V>> joined = new ArrayList<>(batch.size());
    int unmatched = 0;
    for (Event<V> event : batch) {
      Row row = mode.rowOf(event.value());
      if (row == null) {
        joined.add(event);
      } else {
        Row match = finder.find(row, table);
        unmatched += match == null ? 1 : 0;
        joined.add(event.withValue(mode.withRow(event.value(), joiner.join(row, match))));
      }
    }
    if (counted != null) {
      Count.UNMATCHED.add(counted, unmatched);
    }
    return joined;
  }
}
