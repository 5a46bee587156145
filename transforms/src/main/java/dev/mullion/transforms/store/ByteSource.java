package dev.mullion.transforms.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteSink} wrote. */
@Internal
public final class ByteSource extends InputStream {
  private byte[] bytes;
  private int position;

  public ByteSource(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Reads from {@code start} on. */
  public ByteSource(byte[] bytes, int start) {
    this.bytes = bytes;
    this.position = start;
  }

  @Override
  public int read() {
    return position < bytes.length ? bytes[position++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int from, int length) {
    if (length > 0 && available() == 0) {
      return -1;
    }
    int count = Math.min(length, available());
    System.arraycopy(bytes, position, target, from, count);
    position += count;
    return count;
  }

  public <T> T read(Coder<T> coder) {
    try {
      return coder.decode(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int available() {
    return bytes.length - position;
  }

  /** Reads what {@link ByteSink#writeNullable} wrote. */
  public <T> @Nullable T readNullable(Supplier<T> reader) {
    return readBoolean() ? reader.get() : null;
  }

  public boolean readBoolean() {
    return read() == 1;
  }

  public long readLong() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      zigzag |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  public int readInt() {
    return (int) readLong();
  }

  public long readFixedLong() {
    long value = (long) ByteSink.LONGS.get(bytes, position);
    position += Long.BYTES;
    return value;
  }

  /** Reads a framed cell id, as a view of these bytes. */
  public CellId readCellId() {
    int length = readInt();
    position += length;
    return new CellId(bytes, position - length, length);
  }

  /** Reads what {@link ByteSink#writeFramed} wrote. */
  public byte[] readFramed() {
    int length = readInt();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  byte[] array() {
    return bytes;
  }

  int position() {
    return position;
  }

  void moveTo(byte[] newBytes, int newPosition) {
    bytes = newBytes;
    position = newPosition;
  }
}
