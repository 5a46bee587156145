package dev.mullion.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.row.Decimals;
import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;

/** Bytes of output as they are put together, with no lock and no String between. For one thread. */
public final class LineBuffer extends OutputStream {
  private byte[] bytes = new byte[256];
  private int size;

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  @Override
  public void write(int b) {
    reserve(1);
    bytes[size++] = (byte) b;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** Adds the text in UTF-8. */
  public void writeText(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    write(encoded, 0, encoded.length);
  }

  /** Adds the text if {@code allowed} has each of its characters, which it can only for ASCII. */
  boolean writeIfAllIn(String text, boolean[] allowed) {
    int length = text.length();
    reserve(length);
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c >= allowed.length || !allowed[c]) {
        return false;
      }
      bytes[size + i] = (byte) c;
    }
    size += length;
    return true;
  }

  /** Adds what {@link BigDecimal#toPlainString} gives. */
  void writeNumber(BigDecimal number) {
    int scale = number.scale();
    int precision = number.precision();
    if (scale < 0 || precision > Decimals.LONG_DIGITS) {
      writeText(number.toPlainString());
      return;
    }
    long digits = Wire.unscaledLong(number);
    if (digits < 0) {
      write('-');
      digits = -digits;
    }
    int length = scale == 0 ? precision : Math.max(precision, scale + 1) + 1;
    reserve(length);
    int point = scale == 0 ? -1 : size + length - 1 - scale;
    for (int at = size + length - 1; at >= size; at--) {
      if (at == point) {
        bytes[at] = '.';
      } else {
        bytes[at] = (byte) ('0' + digits % 10);
        digits /= 10;
      }
    }
    size += length;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, size, UTF_8);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(size, more)));
    }
  }
}
