package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.expr.Expression;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code match}: finds a pattern among each key's consecutive events. A row has the key, the times
 * of the first and last events as {@link WindowOperation#BOUNDS}, and what was computed.
 *
 * @param pattern in one spelling
 * @param names each of the pattern's names once, in its order
 * @param compute reads each of the names as a field, which is true of the events that it took
 */
public record MatchOperation(
    String pattern, List<PatternName> names, @Nullable Duration within, Compute compute)
    implements Aggregating {

  /**
   * A name of the pattern. With neither kind of definition it takes any event.
   *
   * @param condition a definition that reads the event alone
   * @param lagging one that uses {@code lag}, as the one field of a compute
   */
  public record PatternName(String name, @Nullable Expression condition, @Nullable Compute lagging)
      implements Serializable {}

  public boolean usesLag() {
    return names.stream().anyMatch(name -> name.lagging() != null);
  }

  @Override
  public MatchOperation with(Compute other) {
    return new MatchOperation(pattern, names, within, other);
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    StateFingerprint definitions = StateFingerprint.EMPTY;
    for (PatternName name : names) {
      definitions =
          definitions.with(name.name(), name.lagging() == null ? name.condition() : name.lagging());
    }
    StateFingerprint match =
        StateFingerprint.of("pattern", pattern).with("define", definitions).with("within", within);
    return StateFingerprint.of("match", match).computing(compute);
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(within == null ? Coverage.NEVER : from + within.toMillis());
  }
}
