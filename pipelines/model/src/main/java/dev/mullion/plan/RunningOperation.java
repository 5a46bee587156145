package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * {@code running}: answers each event with its key's aggregates so far.
 *
 * @param ttl the silence after which a key starts afresh, or null for never
 */
public record RunningOperation(@Nullable Duration ttl, Emit emit, Compute compute)
    implements Aggregating {
  @Override
  public RunningOperation with(Compute other) {
    return new RunningOperation(ttl, emit, other);
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    StateFingerprint running = StateFingerprint.of("ttl", ttl == null ? "never" : ttl);
    return emit.addTo(StateFingerprint.of("running", running).computing(compute));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(ttl == null ? Coverage.NEVER : from + ttl.toMillis())
        .alongside(carried);
  }

  @Override
  public long lateFrom(long time) {
    return emit.lateFrom(time);
  }
}
