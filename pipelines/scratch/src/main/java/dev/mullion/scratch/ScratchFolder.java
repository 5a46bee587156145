package dev.mullion.scratch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IORunnable;

/**
 * A hidden folder that one run works in, and that does not outlast it.
 *
 * <p>The run holds a lock on a file inside, which the operating system releases however the process
 * ends. Making a folder removes those beside it whose locks are free.
 */
public final class ScratchFolder implements Closeable {
  private static final String PREFIX = ".mullion-scratch-";
  private static final String LOCK = ".lock";
  private static final String REMOVED = "-removed";

  /**
   * Closing any channel to a file releases all of the process's locks on it, so a process must know
   * its own folders by name, whichever class loader made them.
   */
  private static final String OWN_PREFIX =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ManagementFactory.getRuntimeMXBean().getStartTime()
          + "-";

  /** Also keeps each lock from being collected, which would release it. */
  private static final Set<ScratchFolder> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private ScratchFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes a folder in {@code parent}, and clears away what killed runs left there. */
  public static ScratchFolder in(Path parent) throws IOException {
    ScratchFolder folder = create(parent.toAbsolutePath());
    HELD.add(folder);
    folder.sweepSiblings(parent);
    return folder;
  }

  /** As {@link #in} the machine's temporary folder, and closed to its other users. */
  public static ScratchFolder temporary() throws IOException {
    ScratchFolder folder = in(Path.of(System.getProperty("java.io.tmpdir")));
    var view = Files.getFileAttributeView(folder.path, PosixFileAttributeView.class);
    if (view != null) {
      view.setPermissions(PosixFilePermissions.fromString("rwx------"));
    }
    return folder;
  }

  /** Removes every folder of a process that is about to halt. A later run sweeps what it cannot. */
  public static void closeAll() {
    HELD.forEach(IOUtils::closeQuietly);
  }

  /** The folder's absolute path. */
  public Path path() {
    return path;
  }

  /** Moves files out of the folder, which is not removed until all have been moved. */
  public synchronized void publish(IORunnable moves) throws IOException {
    moves.run();
  }

  /** Removes the folder if it is still there, even while workers write in it. */
  @Override
  public synchronized void close() throws IOException {
    Path doomed = Path.of(path + REMOVED);
    try (lock) {
      if (Files.exists(path)) {
        // Once the folder has another name, no worker can add a file to it.
        Files.move(path, doomed);
      }
      if (Files.exists(doomed)) {
        delete(doomed);
      }
    }
    HELD.remove(this);
  }

  /** Another run may sweep a folder that is not locked yet, in which case this makes another. */
  private static ScratchFolder create(Path parent) throws IOException {
    while (true) {
      Path path = Files.createDirectory(parent.resolve(OWN_PREFIX + UUID.randomUUID()));
      FileChannel lock;
      try {
        lock = FileChannel.open(path.resolve(LOCK), CREATE_NEW, WRITE);
      } catch (NoSuchFileException swept) {
        continue;
      }
      if (hold(lock) && Files.exists(path.resolve(LOCK))) {
        return new ScratchFolder(path, lock);
      }
      IOUtils.closeQuietly(lock);
    }
  }

  private static boolean hold(FileChannel lock) {
    try {
      return lock.tryLock() != null;
    } catch (IOException noLocksHere) {
      // On such a file system no other run can take the lock either, so none sweeps the folder.
      return true;
    }
  }

  private void sweepSiblings(Path parent) {
    try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent, PREFIX + "*")) {
      UserPrincipal user = Files.getOwner(path);
      for (Path sibling : siblings) {
        if (!String.valueOf(sibling.getFileName()).startsWith(OWN_PREFIX)) {
          sweep(sibling, user);
        }
      }
    } catch (IOException | DirectoryIteratorException unlisted) {
      // A run needs only to write in the parent.
    }
  }

  private static void sweep(Path folder, UserPrincipal user) {
    try {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(user)) {
        return;
      }
      if (!Files.isRegularFile(folder.resolve(LOCK), NOFOLLOW_LINKS)) {
        // The lock file is the first to come and the last to go, and this fails unless it is empty.
        Files.delete(folder);
        return;
      }
      try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        if (lock.tryLock() != null) {
          delete(folder);
        }
      }
    } catch (IOException | OverlappingFileLockException | DirectoryIteratorException busy) {
      // Someone else is sweeping it, or the next run will try again.
    }
  }

  private static void delete(Path folder) throws IOException {
    Path lock = folder.resolve(LOCK);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          PathUtils.deleteDirectory(entry);
        } else if (!entry.equals(lock)) {
          Files.deleteIfExists(entry);
        }
      }
    }
    Files.deleteIfExists(lock);
    Files.deleteIfExists(folder);
  }
}
