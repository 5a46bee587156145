package dev.mullion.transforms.window;

import java.util.Locale;
import org.apache.beam.sdk.annotations.Internal;

/** The kinds of window. */
@Internal
public enum Shape {
  FIXED,
  SLIDING,
  CUMULATING,
  SESSION,
  COUNT,
  GLOBAL;

  /** Whether its windows lie at set times, whatever the events. */
  public boolean isAligned() {
    return this == FIXED || this == SLIDING || this == CUMULATING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
