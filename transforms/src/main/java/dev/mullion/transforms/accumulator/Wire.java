package dev.mullion.transforms.accumulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.VarInt;

/** The pieces that the encodings of rows, keys and accumulators share. Savepoints hold them. */
@Internal
public final class Wire {
  private Wire() {}

  public static int readByte(InputStream in) throws IOException {
    int value = in.read();
    if (value < 0) {
      throw new EOFException();
    }
    return value;
  }

  /** Writes few bytes for a number near zero, of either sign. */
  public static void writeSigned(long value, OutputStream out) throws IOException {
    VarInt.encode((value << 1) ^ (value >> 63), out);
  }

  public static long readSigned(InputStream in) throws IOException {
    long zigzag = VarInt.decodeLong(in);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  public static void writeBytes(byte[] bytes, OutputStream out) throws IOException {
    VarInt.encode(bytes.length, out);
    out.write(bytes);
  }

  public static byte[] readBytes(InputStream in) throws IOException {
    byte[] bytes = new byte[VarInt.decodeInt(in)];
    if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw new EOFException();
    }
    return bytes;
  }

  public static void writeText(String text, OutputStream out) throws IOException {
    writeBytes(text.getBytes(UTF_8), out);
  }

  public static String readText(InputStream in) throws IOException {
    return new String(readBytes(in), UTF_8);
  }

  /** Writes the scale, with a low bit that says whether the digits fit a long, then the digits. */
  public static void writeDecimal(BigDecimal number, OutputStream out) throws IOException {
    if (number.precision() <= DecimalMath.LONG_DIGITS) {
      writeDecimal(unscaledLong(number), number.scale(), out);
    } else {
      writeSigned(((long) number.scale() << 1) | 1, out);
      writeBytes(number.unscaledValue().toByteArray(), out);
    }
  }

  public static void writeDecimal(long unscaled, int scale, OutputStream out) throws IOException {
    writeSigned((long) scale << 1, out);
    writeSigned(unscaled, out);
  }

  public static BigDecimal readDecimal(InputStream in) throws IOException {
    long head = readSigned(in);
    int scale = (int) (head >> 1);
    return (head & 1) == 0
        ? BigDecimal.valueOf(readSigned(in), scale)
        : new BigDecimal(new BigInteger(readBytes(in)), scale);
  }

  /** The digits of a number that has at most 18, without making a {@link BigInteger}. */
  public static long unscaledLong(BigDecimal number) {
    return number.scale() == 0
        ? number.longValue()
        : number.scaleByPowerOfTen(number.scale()).longValue();
  }
}
