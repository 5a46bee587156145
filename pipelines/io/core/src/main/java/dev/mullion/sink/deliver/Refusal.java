package dev.mullion.sink.deliver;

import java.io.Serializable;
import java.util.Locale;

/**
 * Why a destination did not take a row.
 *
 * @param certain whether the row is surely at fault. If not, the destination may be one that takes
 *     no row at all, and {@link RefusalJudge} decides.
 */
public record Refusal(String problem, boolean certain) implements Serializable {
  /** A limit below this is a mistake in the destination's settings. */
  private static final int ORDINARY_BYTES = 1_024;

  /** The destination does not like what the row holds. */
  public static Refusal ofContent(String problem) {
    return new Refusal(problem, false);
  }

  /** The row, of this many bytes, is too large. */
  public static Refusal ofSize(String problem, long bytes) {
    return new Refusal(
        String.format(Locale.ROOT, "at %,d bytes it is too large: %s", bytes, problem),
        bytes > ORDINARY_BYTES);
  }
}
