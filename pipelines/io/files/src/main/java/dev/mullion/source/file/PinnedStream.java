package dev.mullion.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/**
 * One version of a file. It gives no byte before it has seen that the file is still that version,
 * and ends where that version did, however the file has grown.
 */
final class PinnedStream extends InputStream {
  private final Path path;
  private final FileVersion version;
  private final FileChannel file;
  private final boolean finishesLine;
  private FileVersion.Stat seen;
  private long position;
  private boolean inLine;

  /**
   * Opens the file.
   *
   * @param finishesLine whether to read on to the end of a line that was half written
   */
  PinnedStream(Path path, FileVersion version, boolean finishesLine) throws IOException {
    this.path = path;
    this.version = version;
    this.finishesLine = finishesLine;
    try {
      file = FileChannel.open(path);
    } catch (NoSuchFileException e) {
      throw new FileVersion.ChangedException("removed");
    }
    try {
      seen = version.verify(path, file, version.expectedAt(path));
      version.verifyContent(file);
    } catch (IOException e) {
      IOUtils.closeQuietly(file);
      throw e;
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    int count = readUnverified(bytes, offset, length);
    seen = version.verify(path, file, seen);
    if (count > 0) {
      position += count;
      inLine = !isBreak(bytes[offset + count - 1]);
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? IOUtils.EOF : one[0] & 0xff;
  }

  /** Stops short of the version's last byte, which says whether a line is open. */
  @Override
  public long skip(long count) {
    long skipped = Math.max(0, Math.min(count, version.stat().size() - 1 - position));
    position += skipped;
    return skipped;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private int readUnverified(byte[] bytes, int offset, int length) throws IOException {
    long size = version.stat().size();
    if (position < size) {
      int most = (int) Math.min(length, size - position);
      int count = file.read(ByteBuffer.wrap(bytes, offset, most), position);
      if (count < 0) {
        throw new FileVersion.ChangedException("cut short");
      }
      return count;
    }
    if (size == 0) {
      // Some files state no size, such as those of /proc.
      return file.read(ByteBuffer.wrap(bytes, offset, length), position);
    }
    if (!finishesLine || !inLine) {
      return IOUtils.EOF;
    }
    int count = file.read(ByteBuffer.wrap(bytes, offset, length), position);
    for (int i = 0; i < count; i++) {
      if (isBreak(bytes[offset + i])) {
        return i + 1;
      }
    }
    return count;
  }

  private static boolean isBreak(byte b) {
    return b == '\n' || b == '\r';
  }
}
