package dev.mullion.jobtest;

import java.time.Instant;

/**
 * A test's wall clock, in epoch milliseconds.
 *
 * @param isSet whether the test chose the time; if not, no event counts as being in the future
 */
record WallClock(long now, boolean isSet) {
  static final WallClock UNSET =
      new WallClock(Instant.parse("2024-01-01T00:00:00Z").toEpochMilli(), false);
}
