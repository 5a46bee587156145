package dev.mullion.plan;

import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.time.Disorder;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/**
 * A source, with what the job asks of its rows.
 *
 * @param kind the key that chose it, such as {@code kafka}
 * @param number by which its events name it; see {@link JobHistory#sources}
 * @param disorderAt how far out of order it lets events be, given a lag in milliseconds
 * @param maker makes the same source under another number
 */
public record PlannedSource(
    String name,
    String kind,
    int number,
    Source source,
    StreamSchema schema,
    Demand demand,
    LongFunction<Disorder> disorderAt,
    IntFunction<Source> maker) {

  /** This checked source, under the number that it had in an earlier run. */
  PlannedSource numbered(int kept) {
    if (kept == number) {
      return this;
    }
    Source renumbered = maker.apply(kept);
    renumbered.check(demand);
    return new PlannedSource(name, kind, kept, renumbered, schema, demand, disorderAt, maker);
  }
}
