package dev.mullion.plan;

import java.time.Duration;

/** Converts a plan's lengths of time for Beam and the library, which take Joda's. */
public final class Durations {
  private Durations() {}

  public static org.joda.time.Duration joda(Duration length) {
    return org.joda.time.Duration.millis(length.toMillis());
  }
}
