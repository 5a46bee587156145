package dev.mullion.transforms.store;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** A growing buffer that, unlike the JDK's, takes no lock for each byte. */
@Internal
public final class ByteSink extends OutputStream {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes;
  private int size;

  public ByteSink() {
    this(0);
  }

  /** Starts with room for {@code expected} bytes. */
  public ByteSink(int expected) {
    bytes = new byte[Math.max(64, expected)];
  }

  @Override
  public void write(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int from, int length) {
    reserve(length);
    System.arraycopy(source, from, bytes, size, length);
    size += length;
  }

  public <T> void write(Coder<T> coder, T value) {
    try {
      coder.encode(value, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void writeBoolean(boolean value) {
    write(value ? 1 : 0);
  }

  /** Writes whether there is a value and, if so, has {@code writer} write it. */
  public <T> void writeNullable(@Nullable T value, Consumer<T> writer) {
    writeBoolean(value != null);
    if (value != null) {
      writer.accept(value);
    }
  }

  /** Writes in one to ten bytes: the nearer to zero, the fewer. */
  public void writeLong(long value) {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  public void writeFixedLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += Long.BYTES;
  }

  /** Writes the length of {@code other}, then its bytes. */
  public void writeFramed(ByteSink other) {
    writeLong(other.size);
    writeAll(other);
  }

  public void writeAll(ByteSink other) {
    write(other.bytes, 0, other.size);
  }

  public int size() {
    return size;
  }

  /** The heap that it takes, which stays when it is reset. */
  public int capacity() {
    return bytes.length;
  }

  public void reset() {
    size = 0;
  }

  /** Returns the bytes written, and starts again. */
  public byte[] take() {
    byte[] taken = Arrays.copyOf(bytes, size);
    size = 0;
    return taken;
  }

  byte[] array() {
    return bytes;
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
