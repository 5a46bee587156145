package dev.mullion.avro;

import java.io.IOException;

/**
 * Reads Avro's binary encoding from an array. Unlike the library's decoder, it believes no length
 * that the array cannot bear out, and gives text where it lies.
 */
final class AvroInput {
  private byte[] bytes = {};
  private int position;
  private int end;

  void reset(byte[] from, int start, int limit) {
    bytes = from;
    position = start;
    end = limit;
  }

  byte[] bytes() {
    return bytes;
  }

  int position() {
    return position;
  }

  boolean isAtEnd() {
    return position == end;
  }

  long readLong() throws IOException {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE && position < end; shift += 7) {
      byte next = bytes[position++];
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return zigzag >>> 1 ^ -(zigzag & 1);
      }
    }
    throw misfit("a number has no end");
  }

  int readInt() throws IOException {
    long value = readLong();
    if (value != (int) value) {
      throw misfit("an int has more than 32 bits");
    }
    return (int) value;
  }

  /** Which of {@code count} branches or symbols follows. */
  int readIndex(int count) throws IOException {
    long index = readLong();
    if (index < 0 || index >= count) {
      throw misfit("it makes a choice that the schema does not offer");
    }
    return (int) index;
  }

  boolean readBoolean() throws IOException {
    byte value = bytes[pass(1)];
    if (value >> 1 != 0) {
      throw misfit("a boolean is neither 0 nor 1");
    }
    return value == 1;
  }

  /** The bits of a float or a double. */
  long readBits(int length) throws IOException {
    int start = pass(length);
    long bits = 0;
    for (int i = start + length - 1; i >= start; i--) {
      bits = bits << Byte.SIZE | (bytes[i] & 0xff);
    }
    return bits;
  }

  /** How many items the next block of an array or a map has; 0 at its end. */
  long readBlockCount() throws IOException {
    long count = readLong();
    if (count < 0) {
      readLong();
      return count == Long.MIN_VALUE ? Long.MAX_VALUE : -count;
    }
    return count;
  }

  /** Passes {@code length} bytes, and returns where they start. */
  int pass(long length) throws IOException {
    if (length < 0 || length > end - position) {
      throw misfit("a value claims more bytes than there are");
    }
    position += (int) length;
    return position - (int) length;
  }

  static IOException misfit(String how) {
    return new IOException("the Avro data does not match its schema: " + how);
  }
}
