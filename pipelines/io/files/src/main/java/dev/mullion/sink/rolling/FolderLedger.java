package dev.mullion.sink.rolling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.outbox.Stamp;
import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * One sink's ledger and marks, in a hidden folder beside its files. The ledger is the entry with
 * the highest number, and advances by creating the next one, which only one writer can. A mark is
 * an empty file with the name of the last parcel that its lane published.
 */
final class FolderLedger {
  private static final String HIDDEN = ".mullion-published";
  private static final String ENTRY = "entry-";
  private static final String MARK = "mark-";

  private record Entry(long number, Optional<Stamp> stamp) {}

  private final StoragePath folder;

  FolderLedger(StoragePath output, String name) {
    this.folder = output.resolve(HIDDEN).resolve(name).resolve("");
  }

  Optional<Stamp> read() throws IOException {
    return last().stamp();
  }

  boolean advance(Optional<Stamp> expected, Stamp next) throws IOException {
    Entry last = last();
    if (!last.stamp().equals(expected) || !create(ENTRY + (last.number() + 1), next.encode())) {
      return false;
    }
    // A writer that slept may have taken a number that was used and cleared away since.
    List<String> names = names();
    if (highest(names, ENTRY) != last.number() + 1) {
      return false;
    }
    for (String name : names) {
      // A run's checkpoint completes only when the parcels of the runs before it are published.
      boolean ofAnEarlierRun = name.startsWith(MARK) && !name.startsWith(MARK + next.run());
      if (ofAnEarlierRun || (name.startsWith(ENTRY) && numberOf(name, ENTRY) <= last.number())) {
        folder.resolve(name).delete();
      }
    }
    return true;
  }

  boolean isMarked(String lane, long checkpoint) throws IOException {
    return highest(names(), marksOf(lane)) >= checkpoint;
  }

  void mark(String lane, long checkpoint) throws IOException {
    create(marksOf(lane) + checkpoint, "");
    for (String name : names()) {
      if (name.startsWith(marksOf(lane)) && numberOf(name, marksOf(lane)) < checkpoint) {
        folder.resolve(name).delete();
      }
    }
  }

  /** Shows that files can be created as entries are, listed and deleted. */
  static void probe(StoragePath output) throws IOException {
    FolderLedger all = new FolderLedger(output, "");
    String name = "probe-" + UUID.randomUUID();
    all.create(name, "");
    WholeFiles.namesIn(all.folder, name);
    all.folder.resolve(name).delete();
  }

  private Entry last() throws IOException {
    while (true) {
      long number = highest(names(), ENTRY);
      if (number == 0) {
        return new Entry(0, Optional.empty());
      }
      try (InputStream in = folder.resolve(ENTRY + number).open()) {
        return new Entry(number, Optional.of(Stamp.decode(new String(in.readAllBytes(), UTF_8))));
      } catch (NoSuchFileException replaced) {
        // There is a later one now.
      }
    }
  }

  /** Creates a file with all its text at once, unless it exists. */
  private boolean create(String name, String text) throws IOException {
    StoragePath file = folder.resolve(name);
    try {
      if (file.isObject()) {
        ObjectStorage.createNew(file, text.getBytes(UTF_8));
      } else {
        WholeFiles.makeFolder(folder);
        try (ScratchFolder scratch = ScratchFolder.in(folder.toPath())) {
          Path whole =
              Files.writeString(scratch.path().resolve(name), text, CREATE_NEW, WRITE, SYNC);
          // A move would replace what is there.
          Files.createLink(file.toPath(), whole);
        }
      }
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  private List<String> names() throws IOException {
    return folder.isObject() || folder.exists() ? WholeFiles.namesIn(folder, "") : List.of();
  }

  private static String marksOf(String lane) {
    return MARK + lane + "-";
  }

  private static long highest(List<String> names, String prefix) {
    return names.stream()
        .filter(name -> name.startsWith(prefix))
        .mapToLong(name -> numberOf(name, prefix))
        .max()
        .orElse(0);
  }

  private static long numberOf(String name, String prefix) {
    return NumberUtils.toLong(StringUtils.substringAfter(name, prefix));
  }
}
