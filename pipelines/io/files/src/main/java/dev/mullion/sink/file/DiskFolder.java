package dev.mullion.sink.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Output on a disk, which is staged beside its place and renamed into it. */
final class DiskFolder implements OutputFolder {
  private final Path folder;
  private final OutputNames names;
  private volatile @Nullable ScratchFolder scratch;

  DiskFolder(Path folder, OutputNames names) {
    this.folder = folder;
    this.names = names;
  }

  @Override
  public List<Path> claimed() throws IOException {
    Set<Path> claimed = new LinkedHashSet<>();
    if (names.isPartitioned()) {
      claimed.add(folder);
    } else {
      names.in(SpooledRow.UNPARTITIONED).forEach(name -> claimed.add(folder.resolve(name)));
    }
    ownFiles().forEach(name -> claimed.add(folder.resolve(name)));
    return List.copyOf(claimed);
  }

  @Override
  public Optional<String> objection() throws IOException {
    if (names.isPartitioned() && Files.exists(folder) && !Files.isDirectory(folder)) {
      return Optional.of("is a file, but with partition_by it names a folder; choose another name");
    }
    // Replacing a device or a pipe would break whatever else uses it.
    if (!names.isPartitioned() && claimed().stream().anyMatch(DiskFolder::isNoPlainFile)) {
      return Optional.of("is a folder or a device; name a plain file");
    }
    Path ancestor = existingAncestor(folder);
    return isWritableFolder(ancestor)
        ? Optional.empty()
        : Optional.of(
            "cannot be written, since " + ancestor + " is not a folder that you may write in");
  }

  @Override
  public Path prepare() throws IOException {
    scratch = ScratchFolder.in(existingAncestor(folder));
    return scratch.path();
  }

  @Override
  public Spool spool(String output, boolean sorted, boolean onCluster) {
    return Spool.in(requireNonNull(scratch), output, sorted);
  }

  /** Each file is then on the disk, and no more readable than what it replaces. */
  @Override
  public void stage(Map<String, Path> files) throws IOException {
    for (Map.Entry<String, Path> file : files.entrySet()) {
      Path target = folder.resolve(file.getKey());
      if (isNoPlainFile(target) || !isWritableFolder(existingAncestor(parentOf(target)))) {
        throw new IOException(
            target
                + " cannot be written, since something else is in its way or its folder is closed to you");
      }
      try (FileChannel channel = FileChannel.open(file.getValue(), WRITE)) {
        channel.force(true);
      }
      PosixFileAttributeView view =
          Files.getFileAttributeView(file.getValue(), PosixFileAttributeView.class);
      if (view != null && Files.exists(target)) {
        view.setPermissions(Files.getPosixFilePermissions(target));
      }
    }
  }

  @Override
  public void publish(Map<String, Path> files) throws IOException {
    requireNonNull(scratch)
        .publish(
            () -> {
              makeFolder(folder);
              for (Map.Entry<String, Path> file : files.entrySet()) {
                Path target = folder.resolve(file.getKey());
                makeFolder(parentOf(target));
                Files.move(file.getValue(), target, ATOMIC_MOVE);
              }
              for (String name : ownFiles()) {
                if (!files.containsKey(name)) {
                  removeWithEmptyFolders(folder.resolve(name));
                }
              }
            });
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(scratch);
  }

  private List<String> ownFiles() throws IOException {
    List<String> found = new ArrayList<>();
    if (names.mayHaveStale() && Files.isDirectory(folder)) {
      addOwnFiles("", found);
    }
    return found;
  }

  /** It follows no link, so nothing outside the folder is ever removed. */
  private void addOwnFiles(String partition, List<String> found) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder.resolve(partition))) {
      for (Path entry : entries) {
        String name = String.valueOf(entry.getFileName());
        if (names.isOwn(partition + name)) {
          found.add(partition + name);
        } else if (names.isPartitioned()
            && OutputNames.isPartition(name)
            && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          addOwnFiles(partition + name + "/", found);
        }
      }
    }
  }

  private void removeWithEmptyFolders(Path file) throws IOException {
    try {
      for (Path doomed = file; !doomed.equals(folder); doomed = parentOf(doomed)) {
        Files.delete(doomed);
      }
    } catch (DirectoryNotEmptyException e) {
      // What else is in it stays.
    }
  }

  private static void makeFolder(Path path) throws IOException {
    // The JDK takes a link to a folder for a file that is in the way.
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path);
    }
  }

  /** The nearest thing at or above {@code path} that exists. A rename from there is atomic. */
  private static Path existingAncestor(Path path) {
    return Files.exists(path) || path.getParent() == null ? path : existingAncestor(parentOf(path));
  }

  private static Path parentOf(Path path) {
    return requireNonNull(path.getParent());
  }

  private static boolean isNoPlainFile(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }

  private static boolean isWritableFolder(Path path) {
    return Files.isDirectory(path) && Files.isWritable(path);
  }
}
