package dev.mullion.flink;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** A folder of {@link JournalFile}s, on any file system that Flink can keep checkpoints in. */
final class JournalFolder {
  /** Rides out a store's bad moment, and a listing from which another worker deletes. */
  private static final RetryPolicy<Object> AGAIN =
      RetryPolicy.builder()
          .handle(IOException.class)
          .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(2))
          .withMaxAttempts(10)
          .build();

  private final Path path;

  /** Null unless the folder is on a disk or a mounted share, where a file can be added to. */
  private final @Nullable File mounted;

  JournalFolder(Path path) throws IOException {
    this.path = path;
    mounted = path.getFileSystem().isDistributedFS() ? null : new File(path.getPath());
  }

  Path path() {
    return path;
  }

  JournalFolder inside(String name) throws IOException {
    return new JournalFolder(new Path(path, name));
  }

  /** The files, oldest first. */
  List<JournalFile> list() throws IOException {
    FileStatus[] entries =
        patiently("list", () -> files().exists(path) ? files().listStatus(path) : null);
    return Arrays.stream(entries == null ? new FileStatus[0] : entries)
        .flatMap(entry -> JournalFile.named(entry.getPath().getName()).stream())
        .sorted(JournalFile.OLDEST_FIRST)
        .toList();
  }

  /**
   * Returns once another process can read the file. It is not synced, as Flink's own checkpoint
   * files are not: that made each row wait for the disk.
   */
  void write(JournalFile file, byte[] bytes) throws IOException {
    patiently(
        "write in",
        () -> {
          try (FSDataOutputStream out =
              files().create(pathOf(file), FileSystem.WriteMode.OVERWRITE)) {
            out.write(bytes);
          }
          return true;
        });
  }

  /**
   * Adds to a file, and says whether it could. If not, the file may end in a part of the bytes. It
   * is closed each time, since only that shows the bytes to a share's other machines.
   */
  boolean append(JournalFile file, byte[] bytes) {
    if (mounted == null) {
      return false;
    }
    try (OutputStream out = new FileOutputStream(new File(mounted, file.name()), true)) {
      out.write(bytes);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  byte[] read(JournalFile file) throws IOException {
    return patiently(
        "read",
        () -> {
          try (InputStream in = files().open(pathOf(file))) {
            return in.readAllBytes();
          }
        });
  }

  boolean has(JournalFile file) throws IOException {
    return (mounted != null && new File(mounted, file.name()).exists())
        || patiently("read", () -> files().exists(pathOf(file)));
  }

  void delete(JournalFile file) throws IOException {
    patiently("delete in", () -> files().delete(pathOf(file), false));
  }

  private Path pathOf(JournalFile file) {
    return new Path(path, file.name());
  }

  private FileSystem files() throws IOException {
    return path.getFileSystem();
  }

  private <T> T patiently(String verb, CheckedSupplier<T> work) throws IOException {
    try {
      return Failsafe.with(AGAIN).get(work);
    } catch (FailsafeException e) {
      throw new IOException("cannot " + verb + " the sink's journal " + path, e.getCause());
    }
  }
}
