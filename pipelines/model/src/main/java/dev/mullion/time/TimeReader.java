package dev.mullion.time;

import dev.mullion.row.MarkedText;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a field's value as epoch milliseconds, and on request the finer digits too. Safe to share
 * between threads.
 *
 * <p>A local time that a clock change repeats is the earlier instant; one that it skips moves
 * forward by the length of the gap.
 */
public final class TimeReader implements Serializable {
  private static final long serialVersionUID = 1;

  /** What {@code epochNanos} gives for a value that it leaves to {@link #read}. */
  public static final long UNSURE = Long.MIN_VALUE;

  static final int NANOS_PER_MILLI = 1_000_000;

  /** No spelling comes close, and the bound keeps a huge value from being searched or parsed. */
  static final int MAX_LENGTH = 200;

  /** One way to read text that has no surrounding spaces. */
  interface Notation extends Serializable {
    long read(String text) throws BadTimeException;

    /** The nanoseconds that {@link #read}, which took this text, dropped. */
    int nanosPastMillis(String text) throws BadTimeException;

    default long epochNanos(byte[] ascii, int start, int length) {
      return UNSURE;
    }

    default long epochNanos(long whole) {
      return UNSURE;
    }

    default boolean takesNumbers() {
      return true;
    }

    default boolean numbersAreInOrder() {
      return true;
    }
  }

  /**
   * Reads whatever can mean only one thing.
   *
   * @param year that of dates without one
   * @param file set only in a reader that stays on its thread
   */
  private record AnySpelling(
      IsoTimes iso, ZoneId zone, @Nullable Integer year, DayOrder.@Nullable Settler file)
      implements Notation {
    @Override
    public long read(String text) throws BadTimeException {
      long millis = iso.read(text);
      if (millis != UNSURE) {
        return millis;
      }
      return EpochUnit.isNumber(text) ? EpochUnit.readInAnyUnit(text) : checkRange(spelled(text));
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
      return mayHaveFraction ? nanosPastMillisOf(spelled(text)) : 0;
    }

    @Override
    public long epochNanos(byte[] ascii, int start, int length) {
      return length > 4 && ascii[start + 4] == '-'
          ? iso.epochNanos(ascii, start, length)
          : epochNanos(EpochUnit.plainCount(ascii, start, length));
    }

    @Override
    public long epochNanos(long whole) {
      return EpochUnit.nanosInAnyUnit(whole);
    }

    Notation settledBy(DayOrder.Settler settler) {
      return new AnySpelling(iso, zone, year, settler);
    }

    private Instant spelled(String text) throws BadTimeException {
      return Spellings.read(text, zone, new DateSpellings(year, file));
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
        ? new AnySpelling(iso, (ZoneId) saved.getCapturedArg(1), null, null)
        : (EpochUnit) saved.getCapturedArg(0);
  }

  /** Reads ISO 8601, epoch numbers and every other spelling that can mean only one thing. */
  public static TimeReader ofAnySpelling(ZoneId zone) {
    return ofAnySpelling(zone, null);
  }

  static TimeReader ofAnySpelling(ZoneId zone, @Nullable Integer year) {
    return new TimeReader(new AnySpelling(new IsoTimes(zone), zone, year, null));
  }

  /**
   * Reads only the given format: a kind of number such as {@code epoch_ms}, or a {@code java.time}
   * pattern.
   *
   * @throws IllegalArgumentException if it is neither, with a message for the user
   */
  public static TimeReader ofFormat(String format, ZoneId zone) {
    return ofFormat(format, zone, null);
  }

  static TimeReader ofFormat(String format, ZoneId zone, @Nullable Integer year) {
    Notation number =
        switch (format) {
          case SpreadsheetDays.FORMAT -> new SpreadsheetDays(zone);
          case DotNetTicks.FORMAT -> new DotNetTicks(zone);
          default -> EpochUnit.named(format);
        };
    if (number != null && year != null) {
      throw new IllegalArgumentException(
          "format " + format + " gives the year itself; remove year");
    }
    return new TimeReader(number != null ? number : new PatternTimes(format, zone, year));
  }

  /** This reader in one file, which may settle whether the day or the month comes first. */
  public TimeReader settledBy(DayOrder.Settler file) {
    return notation instanceof AnySpelling any ? new TimeReader(any.settledBy(file)) : this;
  }

  /** A failure's message follows the value: "is ambiguous: ...". */
  public long read(Object value) throws BadTimeException {
    Instant typed = typed(value);
    return typed != null ? checkRange(typed) : notationOf(value).read(textOf(value));
  }

  /**
   * What {@link #read} drops from a value that it takes: 0 to 999,999 nanoseconds. For ISO 8601
   * text and whole epoch numbers this costs a few comparisons, and no second reading.
   */
  public int nanosPastMillis(Object value) throws BadTimeException {
    Instant typed = typed(value);
    return typed != null
        ? nanosPastMillisOf(typed)
        : notationOf(value).nanosPastMillis(textOf(value));
  }

  /**
   * What {@link #readExact} gives for this text, as nanoseconds since 1970, or {@link #UNSURE}. It
   * allocates nothing, and takes only ISO 8601 and whole epoch numbers.
   */
  public long epochNanos(byte[] ascii, int start, int length) {
    return length > MAX_LENGTH ? UNSURE : notation.epochNanos(ascii, start, length);
  }

  /** The same for a number. */
  public long epochNanos(long whole) {
    return notation.epochNanos(whole);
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

  /** Equal readers read every value alike. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeReader that && notation.equals(that.notation);
  }

  @Override
  public int hashCode() {
    return notation.hashCode();
  }

  /** The value as a time, if it says itself that it is one, as MongoDB's {@code $date} does. */
  private static @Nullable Instant typed(Object value) throws BadTimeException {
    if (value instanceof String || value instanceof BigDecimal) {
      return null;
    }
    if (value instanceof Instant instant) {
      return instant;
    }
    Object date = onlyMember(value, "$date");
    if (date == null) {
      return null;
    }
    String text = textOf(Objects.requireNonNullElse(onlyMember(date, "$numberLong"), date));
    return EpochUnit.isNumber(text)
        ? Instant.ofEpochMilli(EpochUnit.MILLISECONDS.read(text))
        : ofAnySpelling(ZoneOffset.UTC).readExact(text);
  }

  private static @Nullable Object onlyMember(Object value, String name) {
    return value instanceof Map<?, ?> object && object.size() == 1 ? object.get(name) : null;
  }

  private Notation notationOf(Object value) {
    DayOrder order = value instanceof MarkedText text ? DayOrder.of(text) : null;
    return order != null && notation instanceof AnySpelling any
        ? any.settledBy(shown -> order)
        : notation;
  }

  static int nanosPastMillisOf(Instant instant) {
    return instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI;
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
