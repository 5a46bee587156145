package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.Slice;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Where the windows of one definition lie: pure arithmetic, with no state. A window is known by its
 * end, and one that ends later starts no earlier.
 */
@Internal
public abstract class Grid implements Serializable {
  /** Events mostly come near one another, and a zone's rules are slow to consult. */
  private transient @Nullable Slice recent;

  private transient @Nullable Slice beforeRecent;

  public final Slice sliceAt(long time) {
    Slice slice = recent;
    if (slice != null && slice.holds(time)) {
      return slice;
    }
    Slice other = beforeRecent;
    if (other == null || !other.holds(time)) {
      other = findSlice(time);
    }
    beforeRecent = slice;
    recent = other;
    return other;
  }

  /** The end of the first window that ends after {@code time}. */
  public final long endAfter(long time) {
    return sliceAt(time).firstEnd();
  }

  /** The start of the window that ends at {@code end}. */
  public abstract long startOf(long end);

  /** Whether an event can be in more than one window. */
  public abstract boolean overlaps();

  abstract Slice findSlice(long time);
}
