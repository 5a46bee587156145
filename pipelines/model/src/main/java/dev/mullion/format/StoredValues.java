package dev.mullion.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Decimals;
import dev.mullion.row.Json;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueSink;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns what binary formats store into {@link Values}, alike for all of them. A value that no row
 * can hold is a {@link BadValueException}.
 */
public final class StoredValues {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long PAST_LONG_DIGITS = 1_000_000_000_000_000_000L;

  /** Enough for any number within {@link Decimals#MAX_DIGITS}. */
  private static final int MOST_DECIMAL_BYTES = 512;

  private static final double[] QUICK_POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

  /** No two decimals below this share their nearest double. */
  private static final double PAST_SAFE_DIGITS = 1e15;

  /** Far from where {@link LocalDate}, or a count of milliseconds, would overflow. */
  private static final long MOST_SECONDS = 1_000_000_000_000_000L;

  private StoredValues() {}

  /** UTF-8 text. */
  public static void text(byte[] bytes, int start, int length, String field, ValueSink out) {
    if (length > RecordText.MAX_BYTES) {
      throw new BadValueException(
          field, RecordText.raw(bytes, start, length), "is longer than the limit of 16 MiB");
    }
    int marks = 0;
    for (int i = start; i < start + length; i++) {
      marks |= bytes[i];
    }
    if (marks >= 0) {
      out.ascii(bytes, start, length);
      return;
    }
    try {
      out.value(RecordText.decode(bytes, start, length, ""));
    } catch (UnreadableException e) {
      throw new BadValueException(
          field, RecordText.raw(bytes, start, length), "is not valid UTF-8");
    }
  }

  /** Bytes of no stated meaning: the text that they spell, or else {@code 0x} and their digits. */
  public static String bytes(byte[] bytes, int start, int length, String field) {
    if (length > RecordText.MAX_BYTES) {
      throw new BadValueException(field, "0x...", "is longer than the limit of 16 MiB");
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, length)).toString();
      if (text.chars().allMatch(c -> c >= ' ' || c == '\t' || c == '\n' || c == '\r')) {
        return text;
      }
    } catch (CharacterCodingException notText) {
      // They are shown as digits.
    }
    return "0x" + HexFormat.of().formatHex(bytes, start, start + length);
  }

  /** JSON text, as the value that it spells. */
  public static @Nullable Object json(byte[] bytes, int start, int length, String field) {
    RowBuilder text = new RowBuilder();
    text(bytes, start, length, field, text);
    return Json.parse(String.valueOf(text.take()), field);
  }

  /** Twelve bytes that count months, days and milliseconds, as {@code P1M2DT3.5S}. */
  public static String interval(byte[] bytes, int start) {
    ByteBuffer parts = ByteBuffer.wrap(bytes, start, 12).order(ByteOrder.LITTLE_ENDIAN);
    long months = Integer.toUnsignedLong(parts.getInt());
    long days = Integer.toUnsignedLong(parts.getInt());
    BigDecimal seconds = BigDecimal.valueOf(Integer.toUnsignedLong(parts.getInt()), 3);
    return "P" + months + "M" + days + "DT" + Decimals.shortest(seconds).toPlainString() + "S";
  }

  /** A binary message, as a rejection shows it. */
  public static String raw(byte[] message) {
    return message.length > RecordText.MAX_BYTES
        ? bytes(message, 0, 1_000, "") + "..."
        : bytes(message, 0, message.length, "");
  }

  public static void decimal(long unscaled, int scale, String field, ValueSink out) {
    if (unscaled > -PAST_LONG_DIGITS
        && unscaled < PAST_LONG_DIGITS
        && scale >= 0
        && scale <= Decimals.LONG_DIGITS) {
      out.decimal(unscaled, scale);
    } else {
      out.value(Decimals.checked(BigDecimal.valueOf(unscaled, scale), field));
    }
  }

  /** A decimal whose digits are in two's complement, with the highest byte first. */
  public static void decimal(
      byte[] bytes, int start, int length, int scale, String field, ValueSink out) {
    if (length == 0 || length > MOST_DECIMAL_BYTES) {
      throw new BadValueException(field, length + " bytes", "is no number of 1 to 1,000 digits");
    }
    long unscaled = bytes[start];
    for (int i = start + 1; i < start + length; i++) {
      if (unscaled << 8 >> 8 != unscaled) {
        out.value(
            Decimals.checked(new BigDecimal(new BigInteger(bytes, start, length), scale), field));
        return;
      }
      unscaled = unscaled << 8 | (bytes[i] & 0xff);
    }
    decimal(unscaled, scale, field, out);
  }

  public static BigDecimal unsigned(long bits) {
    return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
  }

  /** A double, as {@link Floats#decimal(double, String)} reads it. */
  public static void binaryFloat(double value, String field, ValueSink out) {
    for (int scale = 0; scale < QUICK_POWERS.length; scale++) {
      double unscaled = Math.rint(value * QUICK_POWERS[scale]);
      if (Math.abs(unscaled) < PAST_SAFE_DIGITS && unscaled / QUICK_POWERS[scale] == value) {
        out.decimal((long) unscaled, scale);
        return;
      }
    }
    out.value(Floats.decimal(value, field));
  }

  /**
   * A time, counted from 1970.
   *
   * @param zone that of the clock that it was counted on: UTC, unless it is a local time
   */
  public static void time(long count, long unitNanos, ZoneId zone, String field, ValueSink out) {
    long nanos = count * unitNanos;
    if (Math.multiplyHigh(count, unitNanos) == nanos >> 63 && zone.equals(ZoneOffset.UTC)) {
      out.time(nanos);
      return;
    }
    long perSecond = NANOS_PER_SECOND / unitNanos;
    Instant time =
        instant(
            Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * unitNanos, field);
    out.value(LocalDateTime.ofInstant(time, ZoneOffset.UTC).atZone(zone).toInstant());
  }

  public static Instant instant(long seconds, long nanos, String field) {
    if (seconds > MOST_SECONDS || seconds < -MOST_SECONDS) {
      throw new BadValueException(
          field, seconds + " seconds from 1970", "is too far off for a time");
    }
    return Instant.ofEpochSecond(seconds, nanos);
  }

  /** A day, as {@code 2024-03-19}. */
  public static String date(int epochDay) {
    return LocalDate.ofEpochDay(epochDay).toString();
  }

  /** A time of day, as {@code 09:30:00}. */
  public static String timeOfDay(long count, long unitNanos, String field) {
    if (count < 0 || count >= 86_400 * NANOS_PER_SECOND / unitNanos) {
      throw new BadValueException(field, BigDecimal.valueOf(count), "is not a time of day");
    }
    return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(count * unitNanos));
  }

  /** Sixteen bytes, as a UUID is usually spelled. */
  public static String uuid(byte[] bytes, int start) {
    ByteBuffer halves = ByteBuffer.wrap(bytes, start, 16);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  /** A time as a count of {@code unitNanos} from 1970, which must fit a long. */
  public static long count(Instant time, long unitNanos) {
    // An overflow on the way cancels out.
    return time.getEpochSecond() * (NANOS_PER_SECOND / unitNanos) + time.getNano() / unitNanos;
  }

  /** Whether {@link #count} is exact. */
  public static boolean canCount(Instant time, long unitNanos) {
    long mostSeconds = Long.MAX_VALUE / (NANOS_PER_SECOND / unitNanos) - 1;
    return time.getNano() % unitNanos == 0 && Math.abs(time.getEpochSecond()) <= mostSeconds;
  }

  /** A decimal's digits in two's complement, widened to {@code length} bytes. */
  public static byte[] twosComplement(BigInteger unscaled, int length) {
    byte[] digits = unscaled.toByteArray();
    byte[] wide = new byte[length];
    Arrays.fill(wide, (byte) (unscaled.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, wide, length - digits.length, digits.length);
    return wide;
  }
}
