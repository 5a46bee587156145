package dev.mullion.transforms.runner;

import dev.mullion.transforms.event.Event;
import java.util.function.LongConsumer;

/**
 * The timers that find a watermark, digit by digit.
 *
 * <p>In base ten, a watermark known to be at least 472 would have timers that prove 473 to 479, 480
 * and 490, 500 to 900, and so on up. If it moves to 635, those up to 600 fire. The next round adds
 * 601 to 609 and 610 to 690, and the last adds 631 to 639. No timer is ever moved or cleared.
 */
final class TimerLadder {
  private static final int DIGIT_BITS = 5;

  /** Enough for Beam's range of times, counted from its start. */
  private static final int DIGITS = 11;

  /** In place of the watermark of the last round, before the first. */
  static final long UNSET = Event.MIN_TIME - 1;

  private TimerLadder() {}

  /** Gives the time of each timer that {@code watermark} needs and {@code lastRound} did not. */
  static void extend(long lastRound, long watermark, LongConsumer timer) {
    long before = lastRound - Event.MIN_TIME;
    long now = watermark - Event.MIN_TIME;
    for (int shift = 0; shift < DIGITS * DIGIT_BITS; shift += DIGIT_BITS) {
      int above = shift + DIGIT_BITS;
      if (before >> above == now >> above) {
        return;
      }
      for (long rung = (now >> shift) + 1; rung >> DIGIT_BITS == now >> above; rung++) {
        long time = Event.MIN_TIME + (rung << shift) - 1;
        if (time < Event.MAX_TIME) {
          timer.accept(time);
        }
      }
    }
  }
}
