package dev.mullion.flink;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.io.IOUtils;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;

/** Flink's streams over an object. */
final class ObjectStreams {
  private ObjectStreams() {}

  static final class Input extends FSDataInputStream {
    private final SeekableByteChannel object;

    /** What was read just before the channel's position, since Flink often asks for one byte. */
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);

    Input(SeekableByteChannel object) {
      this.object = object;
    }

    @Override
    public void seek(long position) throws IOException {
      if (position != getPos()) {
        object.position(position);
        buffer.limit(0);
      }
    }

    @Override
    public long getPos() throws IOException {
      return object.position() - buffer.remaining();
    }

    @Override
    public int read() throws IOException {
      return fill() ? buffer.get() & 0xff : IOUtils.EOF;
    }

    /** It gives all that was asked for, as some of Flink's readers expect of a file. */
    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int done = 0;
      while (done < length && fill()) {
        int count = Math.min(length - done, buffer.remaining());
        buffer.get(bytes, offset + done, count);
        done += count;
      }
      return done == 0 && length > 0 ? IOUtils.EOF : done;
    }

    private boolean fill() throws IOException {
      if (!buffer.hasRemaining()) {
        try {
          object.read(buffer.clear());
        } finally {
          buffer.flip();
        }
      }
      return buffer.hasRemaining();
    }

    @Override
    public void close() throws IOException {
      object.close();
    }
  }

  static final class Output extends FSDataOutputStream {
    private final OutputStream object;
    private long position;

    Output(OutputStream object) {
      this.object = new BufferedOutputStream(object);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int b) throws IOException {
      object.write(b);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      object.write(bytes, offset, length);
      position += length;
    }

    /** Only closing makes an object last. */
    @Override
    public void flush() {}

    @Override
    public void sync() {}

    @Override
    public void close() throws IOException {
      object.close();
    }
  }
}
