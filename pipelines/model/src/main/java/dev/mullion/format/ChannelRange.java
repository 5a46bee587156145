package dev.mullion.format;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of a file through a buffer. Several may take turns on one channel. */
public final class ChannelRange extends InputStream {
  private final SeekableByteChannel channel;
  private final long end;
  private final ByteBuffer buffer;

  /** Where in the file the byte after the buffer's last is. */
  private long fetched;

  private @Nullable IOException failure;

  public ChannelRange(SeekableByteChannel channel, long start, long end, int bufferBytes) {
    this.channel = channel;
    this.end = end;
    this.fetched = start;
    this.buffer = ByteBuffer.allocate((int) Math.min(bufferBytes, end - start)).limit(0);
  }

  public long position() {
    return fetched - buffer.remaining();
  }

  public long remaining() {
    return end - position();
  }

  /** The next {@code length} bytes, which the caller knows to be within {@link #remaining}. */
  public byte[] take(int length) throws IOException {
    byte[] bytes = new byte[length];
    if (readNBytes(bytes, 0, length) < length) {
      throw new EOFException("the file is cut short");
    }
    return bytes;
  }

  @Override
  public int read() throws IOException {
    return buffer.hasRemaining() || fill() ? buffer.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int start, int length) throws IOException {
    if (length > 0 && !buffer.hasRemaining() && !fill()) {
      return -1;
    }
    int count = Math.min(length, buffer.remaining());
    buffer.get(into, start, count);
    return count;
  }

  @Override
  public long skip(long count) {
    long skipped = Math.max(0, Math.min(count, remaining()));
    int buffered = (int) Math.min(skipped, buffer.remaining());
    buffer.position(buffer.position() + buffered);
    fetched += skipped - buffered;
    return skipped;
  }

  /** Throws what the channel threw, if anything, for a caller whose library has wrapped it. */
  public void rethrowFailure() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  private boolean fill() throws IOException {
    buffer.clear().limit((int) Math.min(buffer.capacity(), end - fetched));
    try {
      channel.position(fetched);
      while (buffer.hasRemaining()) {
        if (channel.read(buffer) < 0) {
          throw new EOFException("the file has become shorter since the job began");
        }
      }
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    fetched += buffer.flip().remaining();
    return buffer.hasRemaining();
  }
}
