package dev.mullion.plan;

import dev.mullion.expr.Expression;
import dev.mullion.job.Span;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a window step's windows lie: the settings inside {@code window}. */
public sealed interface WindowGeometry {
  /** The settings in one spelling. */
  StateFingerprint fingerprint();

  /** Whether an event counts in more than one window. */
  default boolean overlaps() {
    return false;
  }

  /** The values of {@code type}. */
  enum WindowType {
    FIXED,
    SLIDING,
    CUMULATING,
    SESSION,
    COUNT,
    GLOBAL;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Windows on the clock or the calendar: fixed, sliding or cumulating.
   *
   * @param every the time from one window's end to the next's, which for fixed ones is their size
   */
  record AlignedWindows(WindowType type, Span size, Span every, Duration offset)
      implements WindowGeometry {
    @Override
    public StateFingerprint fingerprint() {
      return StateFingerprint.of("type", type.word())
          .with("size", size)
          .withIf(type != WindowType.FIXED, "every", every)
          .withIf(!offset.isZero(), "offset", offset);
    }

    @Override
    public boolean overlaps() {
      return !every.equals(size);
    }
  }

  /** Sessions, which have either one {@code gap} or one that each event gives. */
  record SessionWindows(
      @Nullable Duration gap, @Nullable Expression gapSeconds, @Nullable Duration max)
      implements WindowGeometry {
    @Override
    public StateFingerprint fingerprint() {
      return StateFingerprint.of("type", WindowType.SESSION.word())
          .with("gap", gapSeconds == null ? gap : StateFingerprint.of("seconds", gapSeconds))
          .with("max", max);
    }
  }

  /** Windows of a key's last {@code size} events, one after {@code every} so many. */
  record CountedWindows(int size, int every, @Nullable Duration timeout) implements WindowGeometry {
    @Override
    public StateFingerprint fingerprint() {
      return StateFingerprint.of("type", WindowType.COUNT.word())
          .with("size", size)
          .withIf(every != size, "every", every)
          .with("timeout", timeout);
    }

    @Override
    public boolean overlaps() {
      return every < size;
    }
  }

  /** One window that holds everything. */
  record Global() implements WindowGeometry {
    @Override
    public StateFingerprint fingerprint() {
      return StateFingerprint.of("type", WindowType.GLOBAL.word());
    }
  }
}
