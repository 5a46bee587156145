package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/** Times and lengths of time as the engine holds them: milliseconds in a long. */
@Internal
public final class Times {
  /** Beam's range of times takes 55 bits, so a few lengths up to this never overflow beside one. */
  public static final long LONGEST_MILLIS = Duration.standardDays(3_660_000).getMillis();

  private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000, 1};
  private static final String[] UNIT_NAMES = {"d", "h", "m", "s", "ms"};

  private Times() {}

  /** The milliseconds of a setting that must be above zero. */
  public static long positive(String setting, Duration length) {
    if (length.getMillis() <= 0) {
      throw new IllegalArgumentException(
          setting + " (" + format(length.getMillis()) + ") must be longer than zero");
    }
    return signed(setting, length);
  }

  /** The milliseconds of a setting that may be zero. */
  public static long notNegative(String setting, Duration length) {
    if (length.getMillis() < 0) {
      throw new IllegalArgumentException(
          setting + " (" + format(length.getMillis()) + ") must not be negative");
    }
    return signed(setting, length);
  }

  /** The milliseconds of a setting that may be negative. */
  public static long signed(String setting, Duration length) {
    if (length.getMillis() > LONGEST_MILLIS || length.getMillis() < -LONGEST_MILLIS) {
      throw new IllegalArgumentException(
          setting + " (" + format(length.getMillis()) + ") must not exceed 10,000 years");
    }
    return length.getMillis();
  }

  /** A length as job files write it, such as {@code 1h30m}. Stored settings hold this text. */
  public static String format(long millis) {
    StringBuilder text = new StringBuilder(millis < 0 ? "-" : "");
    long rest = millis;
    for (int i = 0; i < UNIT_MILLIS.length; i++) {
      if (rest / UNIT_MILLIS[i] != 0) {
        text.append(Math.abs(rest / UNIT_MILLIS[i])).append(UNIT_NAMES[i]);
      }
      rest %= UNIT_MILLIS[i];
    }
    return millis == 0 ? "0s" : text.toString();
  }

  /** A length as a runner's page shows it, or no value if it is not set. */
  public static DisplayData.ItemSpec<Duration> shown(String setting, @Nullable Long millis) {
    return DisplayData.item(setting, millis == null ? null : Duration.millis(millis));
  }

  /** The nearest time that Beam can hold. */
  public static long clamp(long time) {
    return Math.max(Event.MIN_TIME, Math.min(Event.MAX_TIME, time));
  }

  /** Writes a time, in one byte if it is {@link KeyMachine#NEVER}. */
  public static void write(long time, ByteSink out) {
    out.writeBoolean(time != KeyMachine.NEVER);
    if (time != KeyMachine.NEVER) {
      out.writeLong(time);
    }
  }

  public static long read(ByteSource in) {
    return in.readBoolean() ? in.readLong() : KeyMachine.NEVER;
  }
}
