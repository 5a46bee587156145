package dev.mullion.flink;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** A folder of {@link JournalFile}s, on any file system that Flink can keep checkpoints in. */
record JournalFolder(Path path) {
  /** Rides out a store's bad moment, and a listing from which another worker deletes. */
  private static final RetryPolicy<Object> AGAIN =
      RetryPolicy.builder()
          .handle(IOException.class)
          .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(2))
          .withMaxAttempts(10)
          .build();

  JournalFolder inside(String name) {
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
    return patiently("read", () -> files().exists(pathOf(file)));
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
