package dev.mullion.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. Each method returns {@code end} if it finds nothing. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;

  private ByteSearch() {}

  /** The first CR, LF or {@code also}. */
  public static int breakOr(char also, byte[] bytes, int from, int end) {
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long found = equal(word, '\n') | equal(word, '\r') | equal(word, also);
      if (found != 0) {
        return at + first(found);
      }
    }
    while (at < end && bytes[at] != '\n' && bytes[at] != '\r' && bytes[at] != also) {
      at++;
    }
    return at;
  }

  /** The first quote, {@code also}, or byte that is a control character or is not ASCII. */
  public static int unusualOr(char also, byte[] bytes, int from, int end) {
    int at = from;
    // A word may reach past the end, which spares most short values a loop over single bytes.
    for (; at < end && at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long outside = ((word - ' ' * EACH_BYTE) | word) & HIGH_BITS;
      long found = outside | equal(word, '"') | equal(word, also);
      if (found != 0) {
        return Math.min(end, at + first(found));
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != also) {
      at++;
    }
    return Math.min(end, at);
  }

  /** Zero if no byte is {@code c}; otherwise its lowest set bit is in the first byte that is. */
  private static long equal(long word, char c) {
    long zeroIfEqual = word ^ (c * EACH_BYTE);
    return (zeroIfEqual - EACH_BYTE) & ~zeroIfEqual & HIGH_BITS;
  }

  private static int first(long found) {
    return Long.numberOfTrailingZeros(found) >>> 3;
  }
}
