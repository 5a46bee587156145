package dev.mullion.time;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoField;

/**
 * Reads a field's value as epoch milliseconds, and on request the finer digits too. Safe to share
 * between threads.
 *
 * <p>A local time that a clock change repeats is the earlier instant; one that it skips moves
 * forward by the length of the gap.
 */
public final class TimeReader implements Serializable {
  private static final long serialVersionUID = 1;

  static final int NANOS_PER_MILLI = 1_000_000;

  /** No spelling comes close, and the bound keeps a huge value from being searched or parsed. */
  private static final int MAX_LENGTH = 200;

  /** One way to read text that has no surrounding spaces. */
  interface Notation extends Serializable {
    long read(String text) throws BadTimeException;

    /** The nanoseconds that {@link #read}, which took this text, dropped. */
    int nanosPastMillis(String text) throws BadTimeException;

    default boolean takesNumbers() {
      return true;
    }

    default boolean numbersAreInOrder() {
      return true;
    }
  }

  private record AnySpelling(IsoTimes iso, ZoneId zone) implements Notation {
    @Override
    public long read(String text) throws BadTimeException {
      long millis = iso.read(IsoTimes.withSeconds(text));
      if (millis != IsoTimes.OTHER) {
        return millis;
      }
      return EpochUnit.isNumber(text)
          ? EpochUnit.readInAnyUnit(text)
          : checkRange(Spellings.read(text, zone));
    }

    @Override
    public int nanosPastMillis(String text) throws BadTimeException {
      if (IsoTimes.hasShape(text)) {
        return IsoTimes.nanosPastMillis(text);
      }
      if (!IsoTimes.beginsWithDate(text) && EpochUnit.isNumber(text)) {
        return EpochUnit.bySize(text).nanosPastMillis(text);
      }
      boolean mayHaveFraction = text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
      return mayHaveFraction
          ? Spellings.read(text, zone).get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI
          : 0;
    }
  }

  private final Notation notation;

  private TimeReader(Notation notation) {
    this.notation = notation;
  }

  /**
   * A replay's checkpoints hold its reader, and in those of format 1 the notation is a lambda of
   * this class. Java calls the method of this name to restore one.
   */
  @SuppressWarnings("UnusedMethod")
  private static Object $deserializeLambda$(SerializedLambda saved) {
    return saved.getCapturedArg(0) instanceof IsoTimes iso
        ? new AnySpelling(iso, (ZoneId) saved.getCapturedArg(1))
        : (EpochUnit) saved.getCapturedArg(0);
  }

  /** Reads ISO 8601, epoch numbers and every other spelling that can mean only one thing. */
  public static TimeReader ofAnySpelling(ZoneId zone) {
    return new TimeReader(new AnySpelling(new IsoTimes(zone), zone));
  }

  /**
   * Reads only the given format: an epoch unit such as {@code epoch_ms}, or a {@code java.time}
   * pattern.
   *
   * @throws IllegalArgumentException if it is neither, with a message for the user
   */
  public static TimeReader ofFormat(String format, ZoneId zone) {
    EpochUnit unit = EpochUnit.named(format);
    return new TimeReader(unit != null ? unit : new PatternTimes(format, zone));
  }

  /** A failure's message follows the value: "is ambiguous: ...". */
  public long read(Object value) throws BadTimeException {
    if (value instanceof Instant instant) {
      return checkRange(instant);
    }
    return notation.read(textOf(value));
  }

  /**
   * What {@link #read} drops from a value that it takes: 0 to 999,999 nanoseconds. For ISO 8601
   * text and whole epoch numbers this costs a few comparisons, and no second reading.
   */
  public int nanosPastMillis(Object value) throws BadTimeException {
    return value instanceof Instant instant
        ? instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI
        : notation.nanosPastMillis(textOf(value));
  }

  /** As {@link #read}, to the nanosecond. */
  public Instant readExact(Object value) throws BadTimeException {
    return Instant.ofEpochMilli(read(value)).plusNanos(nanosPastMillis(value));
  }

  /** Whether a time that it reads could also be read as a number. */
  public boolean takesNumbers() {
    return notation.takesNumbers();
  }

  /** Whether it {@link #takesNumbers} and the larger is the later, unlike in {@code ddMMyyyy}. */
  public boolean numbersAreInOrder() {
    return notation.numbersAreInOrder();
  }

  private static String textOf(Object value) throws BadTimeException {
    String text =
        value instanceof BigDecimal number ? number.toPlainString() : value.toString().strip();
    if (text.isEmpty()) {
      throw new BadTimeException("is empty; every event needs a time");
    }
    if (text.length() > MAX_LENGTH) {
      throw new BadTimeException("is too long to be a time");
    }
    return text;
  }

  static long checkRange(Instant instant) throws BadTimeException {
    return checkRange(
        BigDecimal.valueOf(instant.getEpochSecond())
            .movePointRight(3)
            .add(BigDecimal.valueOf(instant.getNano() / 1_000_000)));
  }

  /** Takes a whole number of milliseconds. */
  static long checkRange(BigDecimal millis) throws BadTimeException {
    if (millis.compareTo(BigDecimal.valueOf(Event.MIN_TIME)) < 0
        || millis.compareTo(BigDecimal.valueOf(Event.MAX_TIME)) > 0) {
      throw new BadTimeException(
          "is outside the times that can be processed, "
              + Instant.ofEpochMilli(Event.MIN_TIME)
              + " to "
              + Instant.ofEpochMilli(Event.MAX_TIME));
    }
    return millis.longValue();
  }
}
