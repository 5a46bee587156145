package dev.mullion.flink;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** Lists the checkpoints in a folder, where Flink may be writing one and deleting another. */
final class RetainedCheckpoints {
  static final String METADATA = "_metadata";

  private static final String CHECKPOINT = "chk-";
  private static final String SAVEPOINT = "savepoint-";

  /** Flink's listing fails if an entry is deleted while it is being made. */
  private static final RetryPolicy<Object> LIST_AGAIN =
      RetryPolicy.builder().handle(FileNotFoundException.class).withMaxAttempts(10).build();

  private RetainedCheckpoints() {}

  /** Each run's newest checkpoint, and the savepoints in the folder or one level below it. */
  static List<Path> under(Path storage) throws IOException {
    FileSystem files = storage.getFileSystem();
    FileStatus[] entries = list(storage, files);
    List<Path> found = savepoints(entries, files);
    for (FileStatus entry : entries) {
      if (entry.isDir()) {
        FileStatus[] inside = list(entry.getPath(), files);
        latest(inside, files).ifPresent(found::add);
        found.addAll(savepoints(inside, files));
      }
    }
    return found;
  }

  /** The newest of one run that is complete. */
  static Optional<String> latest(Path jobFolder) throws IOException {
    return latest(jobFolder, jobFolder.getFileSystem());
  }

  static Optional<String> latest(Path jobFolder, FileSystem files) throws IOException {
    return latest(list(jobFolder, files), files).map(Path::toString);
  }

  private static Optional<Path> latest(FileStatus[] entries, FileSystem files) throws IOException {
    TreeMap<Long, Path> complete = new TreeMap<>();
    for (FileStatus entry : entries) {
      Path path = entry.getPath();
      if (path.getName().matches(CHECKPOINT + "\\d{1,18}") && isComplete(path, files)) {
        complete.put(Long.valueOf(path.getName().substring(CHECKPOINT.length())), path);
      }
    }
    return Optional.ofNullable(complete.lastEntry()).map(Map.Entry::getValue);
  }

  private static List<Path> savepoints(FileStatus[] entries, FileSystem files) throws IOException {
    List<Path> complete = new ArrayList<>();
    for (FileStatus entry : entries) {
      if (entry.getPath().getName().startsWith(SAVEPOINT) && isComplete(entry.getPath(), files)) {
        complete.add(entry.getPath());
      }
    }
    return complete;
  }

  private static boolean isComplete(Path checkpoint, FileSystem files) throws IOException {
    return files.exists(new Path(checkpoint, METADATA));
  }

  private static FileStatus[] list(Path folder, FileSystem files) throws IOException {
    try {
      FileStatus[] entries =
          Failsafe.with(LIST_AGAIN)
              .get(() -> files.exists(folder) ? files.listStatus(folder) : null);
      return entries == null ? new FileStatus[0] : entries;
    } catch (FailsafeException e) {
      throw new IOException("cannot list the checkpoints in " + folder, e.getCause());
    }
  }
}
