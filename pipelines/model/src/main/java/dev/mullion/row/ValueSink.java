package dev.mullion.row;

import org.jspecify.annotations.Nullable;

/**
 * Takes a record's {@link Values} one by one, in the forms in which readers find them, so that a
 * column batch needs no object for each.
 */
public interface ValueSink {
  /** Starts a record, dropping any unfinished one. One value follows for each of its fields. */
  void begin(Layout layout);

  void none();

  /** Text that is all ASCII. The bytes are copied. */
  void ascii(byte[] bytes, int start, int length);

  /** A number of at most 18 digits, with a scale from 0 to 18. */
  void decimal(long unscaled, int scale);

  void time(long epochNanos);

  void truth(boolean truth);

  void value(@Nullable Object value);
}
