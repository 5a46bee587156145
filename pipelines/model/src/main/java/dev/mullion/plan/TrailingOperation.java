package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.expr.Type;
import dev.mullion.job.Span;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * {@code trailing}: answers each event with its key's aggregates over ranges that end at it.
 *
 * @param ranges in order, each by the spelling that ends its fields' names
 */
public record TrailingOperation(
    Map<String, Duration> ranges, boolean excludesCurrent, Emit emit, Compute compute)
    implements Aggregating {
  public TrailingOperation {
    ranges = Collections.unmodifiableMap(new LinkedHashMap<>(ranges));
  }

  /** The fields that each row gains: each computed one, over each range in turn. */
  public Map<String, Type> added() {
    Map<String, Type> added = new LinkedHashMap<>();
    compute
        .types()
        .forEach(
            (name, type) -> ranges.keySet().forEach(range -> added.put(name + "_" + range, type)));
    return added;
  }

  public Duration longest() {
    return Collections.max(ranges.values());
  }

  @Override
  public Collection<String> computedFields() {
    return added().keySet();
  }

  @Override
  public boolean beginsByTheClock() {
    return true;
  }

  @Override
  public TrailingOperation with(Compute other) {
    return new TrailingOperation(ranges, excludesCurrent, emit, other);
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    return emit.addTo(
        StateFingerprint.of("trailing", ranges.values().stream().map(Span::format).toList())
            .withIf(excludesCurrent, "exclude_current", true)
            .computing(compute));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from + longest().toMillis()).alongside(carried);
  }

  @Override
  public long lateFrom(long time) {
    return emit.lateFrom(time);
  }
}
