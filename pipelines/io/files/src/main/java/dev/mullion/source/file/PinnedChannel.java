package dev.mullion.source.file;

import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;

/** One version of a file or an object, read in any order. A read of any other version fails. */
final class PinnedChannel implements SeekableByteChannel {
  private final SeekableByteChannel bytes;
  private final long size;
  private final IORunnable afterRead;

  private PinnedChannel(SeekableByteChannel bytes, long size, IORunnable afterRead) {
    this.bytes = bytes;
    this.size = size;
    this.afterRead = afterRead;
  }

  static PinnedChannel open(StoragePath path, FileVersion version) throws IOException {
    try {
      return path.isObject() ? ofObject(path, version) : ofFile(path.toPath(), version);
    } catch (NoSuchFileException e) {
      throw new FileVersion.ChangedException("removed");
    }
  }

  private static PinnedChannel ofFile(Path path, FileVersion version) throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      FileVersion.Stat[] seen = {version.verify(path, file, version.expectedAt(path))};
      version.verifyContent(file);
      return new PinnedChannel(
          file, version.stat().size(), () -> seen[0] = version.verify(path, file, seen[0]));
    } catch (IOException e) {
      IOUtils.closeQuietly(file);
      throw e;
    }
  }

  /** The store's channel keeps to what it opened, so the version is compared after opening. */
  private static PinnedChannel ofObject(StoragePath path, FileVersion version) throws IOException {
    SeekableByteChannel object = ObjectStorage.open(path);
    long size = version.stat().size();
    try {
      version.verifyObject(path);
    } catch (IOException e) {
      IOUtils.closeQuietly(object);
      throw e;
    }
    return new PinnedChannel(
        object,
        size,
        () -> {
          // A transfer that has begun goes on with the old bytes.
          if (object.position() == size) {
            version.verifyObject(path);
          }
        });
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    long left = size - bytes.position();
    if (left <= 0) {
      return IOUtils.EOF;
    }
    int limit = into.limit();
    into.limit(into.position() + (int) Math.min(into.remaining(), left));
    try {
      int count = bytes.read(into);
      afterRead.run();
      if (count < 0) {
        throw new FileVersion.ChangedException("cut short");
      }
      return count;
    } catch (NoSuchFileException e) {
      throw new FileVersion.ChangedException("replaced or removed");
    } finally {
      into.limit(limit);
    }
  }

  @Override
  public long position() throws IOException {
    return bytes.position();
  }

  @Override
  public SeekableByteChannel position(long position) throws IOException {
    bytes.position(position);
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long newSize) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return bytes.isOpen();
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
