package dev.mullion.transforms;

import dev.mullion.transforms.store.PartialAggregate;
import org.jspecify.annotations.Nullable;

/** The bounds of a session that is not yet final, and what has been said of it. */
final class Session<A, O> {
  final long start;
  long end;

  /** Its last pane, as a whole, if it has had one under these bounds. */
  @Nullable WindowResult<O> shown;

  /** For discarding panes, the events since {@link #shown}. */
  @Nullable PartialAggregate<A> sinceShown;

  long unreportedCount;

  Session(long start, long end) {
    this.start = start;
    this.end = end;
  }
}
