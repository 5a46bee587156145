package dev.mullion.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes Parquet's mix of runs and bit-packed groups. Parquet's own decoder allocates whatever a
 * group's header claims, and gives one number for each call.
 */
final class PackedInts {
  private final ByteBuffer in;
  private final int width;
  private long leftInRun;
  private boolean packed;
  private int repeated;
  private long bits;
  private int bitCount;

  /** Reads numbers of {@code width} bits. */
  PackedInts(ByteBuffer in, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new IllegalArgumentException("a width of " + width + " bits");
    }
    this.in = in;
    this.width = width;
  }

  void read(int[] into, int count) {
    for (int done = 0; done < count; ) {
      if (leftInRun == 0) {
        beginRun();
      }
      int end = done + (int) Math.min(leftInRun, count - done);
      if (packed) {
        unpack(into, done, end);
      } else {
        Arrays.fill(into, done, end, repeated);
      }
      leftInRun -= end - done;
      done = end;
    }
  }

  static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IllegalArgumentException("a count of more than 32 bits");
  }

  private void beginRun() {
    long header = varint(in);
    packed = (header & 1) != 0;
    leftInRun = packed ? (header >> 1) * Byte.SIZE : header >> 1;
    repeated = 0;
    for (int shift = 0; !packed && shift < width; shift += Byte.SIZE) {
      repeated |= (in.get() & 0xff) << shift;
    }
  }

  private void unpack(int[] into, int from, int to) {
    long mask = (1L << width) - 1;
    long held = bits;
    int count = bitCount;
    for (int i = from; i < to; i++) {
      for (; count < width; count += Byte.SIZE) {
        held |= (in.get() & 0xffL) << count;
      }
      into[i] = (int) (held & mask);
      held >>>= width;
      count -= width;
    }
    bits = held;
    bitCount = count;
  }
}
