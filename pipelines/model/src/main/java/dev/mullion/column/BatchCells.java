package dev.mullion.column;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.row.Decimals;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import dev.mullion.row.ValueCoder;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a batch, each as a kind and a long, and not yet as an object. */
final class BatchCells {
  static final byte NULL = 0;
  static final byte TRUTH = 1;

  /** Its long is epoch nanoseconds. */
  static final byte TIME = 2;

  /** Its long is an index into {@link #objects}. */
  static final byte OBJECT = 3;

  /** Plus its decimal mark's ordinal. Its long is a start and a length in {@link #text}. */
  static final byte TEXT = 4;

  /** Plus its scale. Its long is the digits. */
  static final byte DECIMAL = 16;

  private static final TextMark[] MARKS = TextMark.values();

  byte[] kinds;
  long[] bits;
  int size;

  /** ASCII, with room after it to read any text a whole word at a time. */
  byte[] text;

  int textSize;

  private final List<Object> objects = new ArrayList<>();

  BatchCells(int cells, int textBytes) {
    kinds = new byte[cells + 1];
    bits = new long[cells + 1];
    text = new byte[textBytes + Long.BYTES];
  }

  void add(int kind, long value) {
    if (size == kinds.length) {
      kinds = Arrays.copyOf(kinds, 2 * size);
      bits = Arrays.copyOf(bits, 2 * size);
    }
    set(size++, kind, value);
  }

  void set(int cell, int kind, long value) {
    kinds[cell] = (byte) kind;
    bits[cell] = value;
  }

  void addText(byte[] ascii, int start, int length, TextMark mark) {
    if (textSize + length + Long.BYTES > text.length) {
      text = Arrays.copyOf(text, 2 * (textSize + length + Long.BYTES));
    }
    System.arraycopy(ascii, start, text, textSize, length);
    add(TEXT + mark.ordinal(), (long) textSize << Integer.SIZE | length);
    textSize += length;
  }

  void addObject(Object value) {
    add(OBJECT, objects.size());
    objects.add(value);
  }

  boolean isText(int cell) {
    return kinds[cell] >= TEXT && kinds[cell] < DECIMAL;
  }

  int start(int cell) {
    return (int) (bits[cell] >>> Integer.SIZE);
  }

  int length(int cell) {
    return (int) bits[cell];
  }

  /**
   * Puts the cell's number in {@code column}, if it is a decimal or is text that plainly spells
   * one, and otherwise marks it as null or unsure there.
   */
  void readDecimal(int cell, DecimalColumn column, int index) {
    int kind = kinds[cell];
    if (kind >= DECIMAL) {
      column.set(index, bits[cell], kind - DECIMAL);
    } else if (kind >= TEXT) {
      parseDecimal(start(cell), length(cell), MARKS[kind - TEXT], column, index);
    } else {
      column.set(index, 0, kind == NULL ? DecimalColumn.NULL : DecimalColumn.UNSURE);
    }
  }

  private void parseDecimal(int start, int length, TextMark mark, DecimalColumn column, int index) {
    int end = start + length;
    int first = length > 0 && text[start] == '-' ? start + 1 : start;
    boolean plain = first < end && end - first <= Decimals.LONG_DIGITS;
    long digits = 0;
    int scale = 0;
    for (int at = first; plain && at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = 10 * digits + digit;
      } else {
        plain = scale == 0 && at < end - 1;
        scale = end - at - 1;
        plain &= Decimals.isSurelyDecimalMark((char) text[at], scale, mark);
      }
    }
    column.set(index, first == start ? digits : -digits, plain ? scale : DecimalColumn.UNSURE);
  }

  Row row(Layout layout, int first) {
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(first + i);
    }
    return Row.of(layout, values);
  }

  @Nullable Object value(int cell) {
    int kind = kinds[cell];
    if (kind >= DECIMAL) {
      return BigDecimal.valueOf(bits[cell], kind - DECIMAL);
    } else if (kind >= TEXT) {
      return MARKS[kind - TEXT].text(new String(text, start(cell), length(cell), ISO_8859_1));
    }
    return switch (kind) {
      case TRUTH -> bits[cell] != 0;
      case TIME -> Instant.ofEpochSecond(0, bits[cell]);
      case OBJECT -> objects.get((int) bits[cell]);
      default -> null;
    };
  }

  /** Writes what {@link ValueCoder} would. */
  void encode(int cell, OutputStream out) throws IOException {
    int kind = kinds[cell];
    if (kind == TEXT + TextMark.UNSTATED.ordinal()) {
      ValueCoder.writeTextValue(text, start(cell), length(cell), out);
    } else if (kind >= DECIMAL) {
      ValueCoder.writeDecimalValue(bits[cell], kind - DECIMAL, out);
    } else {
      ValueCoder.of().encode(value(cell), out);
    }
  }
}
