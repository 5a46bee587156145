package dev.mullion.source.file;

import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.StoragePath;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One file to read.
 *
 * @param path a {@link StoragePath#spec}, or {@code -}
 * @param name what messages and origins call it
 * @param size in bytes, or 0 for a pipe
 * @param isPipe whether it can be read only once, as standard input can
 * @param version null for a pipe, and in a checkpoint from before files had versions
 */
public record InputFile(
    String path, String name, long size, boolean isPipe, @Nullable FileVersion version)
    implements Serializable {
  static final InputFile STDIN = new InputFile("-", "stdin", 0, true, null);

  /** A second reader of a pipe would start in the middle, and lose the rest without a word. */
  private static final Set<Object> OPENED_PIPES = ConcurrentHashMap.newKeySet();

  public static InputFile of(Path path) throws IOException {
    FileVersion version = Files.isRegularFile(path) ? FileVersion.of(path) : null;
    return new InputFile(
        path.toAbsolutePath().toString(),
        path.normalize().toString(),
        version == null ? 0 : version.stat().size(),
        version == null,
        version);
  }

  public static InputFile of(StoredObject object) {
    return new InputFile(
        object.path().spec(),
        object.path().toString(),
        object.size(),
        false,
        FileVersion.of(object));
  }

  /** The path by which to tell whether a sink would write over this file. */
  Path location() {
    return new StoragePath(path).toPath();
  }

  InputFile named(String newName) {
    return new InputFile(path, newName, size, isPipe, version);
  }

  /**
   * What this file's records have in their fingerprints, however its path was typed.
   *
   * @param timed whether the records hold their times. If not, equal text may be another event, so
   *     only an unchanged file gives the same ones again.
   */
  String identity(boolean timed) throws IOException {
    if (version != null) {
      return version.realPath()
          + (timed ? "" : "\0" + size + "\0" + version.stat().modifiedNanos());
    }
    if (!timed) {
      return UUID.randomUUID().toString();
    }
    boolean isNameless = isStdin() || path.startsWith("/dev/") || path.startsWith("/proc/");
    return isNameless ? STDIN.path : new File(path).getCanonicalPath();
  }

  /**
   * The bytes as they are stored, in which {@code skip} is cheap unless this is a pipe.
   *
   * @param finishesLine whether to read on to the end of a line that was half written when the file
   *     was found
   */
  public InputStream openBytes(boolean finishesLine) throws IOException {
    if (version != null) {
      return new StoragePath(path).isObject()
          ? Channels.newInputStream(openChannel())
          : new PinnedStream(Path.of(path), version, finishesLine);
    }
    if (isPipe && !OPENED_PIPES.add(isStdin() ? System.in : path)) {
      throw new IOException("a pipe can be read only once, by one source; save it to a file");
    }
    return isStdin() ? CloseShieldInputStream.wrap(System.in) : new FileInputStream(path);
  }

  /** The bytes as they are stored, to read in any order. */
  public SeekableByteChannel openChannel() throws IOException {
    if (isPipe) {
      throw new IOException(
          "this format is not read from start to end, so it cannot come from a pipe; save it to a file");
    }
    return version == null
        ? FileChannel.open(Path.of(path))
        : PinnedChannel.open(new StoragePath(path), version);
  }

  private boolean isStdin() {
    return path.equals(STDIN.path);
  }
}
