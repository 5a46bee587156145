package dev.mullion.source.file;

import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;

/**
 * What a file was when the run found it, by which a reader knows that it still is.
 *
 * @param realPath the same however the path was typed
 * @param checksum of blocks from all over the file, which tells growth from a longer rewrite
 * @param finder the process that looked
 */
public record FileVersion(String realPath, Stat stat, long checksum, UUID finder)
    implements Serializable {
  private static final UUID THIS_PROCESS = UUID.randomUUID();
  private static final int BLOCKS = 16;
  private static final int BLOCK_BYTES = 4096;

  /**
   * What the file system says of a file. Its {@code key} is the device and inode, or an object's
   * tag.
   */
  public record Stat(String key, long size, long modifiedNanos) implements Serializable {
    static Stat of(Path path) throws IOException {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new Stat(
          String.valueOf(file.fileKey()),
          file.size(),
          file.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }
  }

  /** The file is no longer the one that the run began to read. */
  public static final class ChangedException extends IOException {
    private static final long serialVersionUID = 1;

    ChangedException(String how) {
      super(
          "the file was %s while the job was reading it, so its rows cannot be trusted; run the job again once the file is complete, or on a copy"
              .formatted(how));
    }
  }

  static FileVersion of(Path path) throws IOException {
    Stat stat = Stat.of(path);
    try (FileChannel file = FileChannel.open(path)) {
      return new FileVersion(
          path.toFile().getCanonicalPath(), stat, checksum(file, stat.size()), THIS_PROCESS);
    }
  }

  static FileVersion of(StoredObject object) {
    // A listing gives milliseconds, where a question about one object gives whole seconds.
    long modified = TimeUnit.SECONDS.toNanos(object.modifiedMillis() / 1_000);
    return new FileVersion(
        object.path().toString(), new Stat(object.tag(), object.size(), modified), 0, THIS_PROCESS);
  }

  /** Refuses an object that is no longer this version. */
  void verifyObject(StoragePath path) throws IOException {
    StoredObject now = ObjectStorage.find(path).orElseThrow(() -> new ChangedException("removed"));
    if (!now.tag().equals(stat.key()) || now.size() != stat.size()) {
      throw new ChangedException("replaced");
    }
  }

  /** What a reader that has just opened the file must find there from now on. */
  Stat expectedAt(Path path) throws IOException {
    Stat now = statOf(path);
    // Another machine has its own inodes, and perhaps its own copy of the file.
    return finder.equals(THIS_PROCESS) || now.key().equals(stat.key()) ? stat : now;
  }

  /**
   * Refuses any change since {@code before} but growth.
   *
   * @return what to compare with next time
   */
  Stat verify(Path path, FileChannel file, Stat before) throws IOException {
    Stat now = statOf(path);
    if (now.equals(before)) {
      return before;
    }
    if (!now.key().equals(before.key())) {
      throw new ChangedException("replaced");
    }
    if (now.size() < before.size()) {
      throw new ChangedException("cut short");
    }
    // An append sets the time before the size, so only growth rules out an edit between the blocks.
    if (now.size() == stat.size() && !growsSoon(path)) {
      throw new ChangedException("rewritten");
    }
    verifyContent(file);
    return now;
  }

  void verifyContent(FileChannel file) throws IOException {
    if (file.size() < stat.size()) {
      throw new ChangedException("cut short");
    }
    if (checksum(file, stat.size()) != checksum) {
      throw new ChangedException("rewritten");
    }
  }

  private boolean growsSoon(Path path) throws IOException {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    return statOf(path).size() > stat.size();
  }

  private static Stat statOf(Path path) throws IOException {
    try {
      return Stat.of(path);
    } catch (NoSuchFileException e) {
      throw new ChangedException("removed");
    }
  }

  /** Covers all of a file of up to 64 KiB, and the first and last blocks of any. */
  private static long checksum(FileChannel file, long size) throws IOException {
    CRC32C sum = new CRC32C();
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, size));
    long blocks = Math.min(BLOCKS, (size + BLOCK_BYTES - 1) / BLOCK_BYTES);
    for (long i = 0; i < blocks; i++) {
      long start = (size - block.capacity()) * i / Math.max(1, blocks - 1);
      block.clear();
      int read = 0;
      while (block.hasRemaining() && read >= 0) {
        read = file.read(block, start + block.position());
      }
      sum.update(block.flip());
    }
    return sum.getValue();
  }
}
