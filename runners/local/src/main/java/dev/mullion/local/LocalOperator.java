package dev.mullion.local;

import org.apache.beam.sdk.values.WindowedValue;

/** A node at work on one thread. */
interface LocalOperator {
  void accept(WindowedValue<?> element);

  /** Emits whatever it was keeping for the end of the bundle. */
  default void finishBundle() {}

  /** Takes its input's watermark, which may not have moved, and returns its output's. */
  default long advance(long watermark) {
    return watermark;
  }
}
