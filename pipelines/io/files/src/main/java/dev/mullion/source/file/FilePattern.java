package dev.mullion.source.file;

import dev.mullion.job.Setting;
import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A path, a glob or {@code -}.
 *
 * @param folder where a relative {@code text} starts, kept apart since its name is never a glob.
 *     For objects it is the {@link StoragePath#spec} of their bucket.
 */
record FilePattern(String folder, String text) implements Serializable {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** What Spark and Hadoop leave beside their data. A task's own copy would count rows twice. */
  private static final Set<String> BOOKKEEPING =
      Set.of("_SUCCESS", "_temporary", "_metadata", "_common_metadata", "_spark_metadata");

  private static final String IS_A_FOLDER =
      "is a folder; name the files in it with a glob such as *.csv";

  static FilePattern read(Setting file) {
    if (file.isUrl()) {
      StoragePath path = file.storagePath();
      return new FilePattern(StoragePath.of(path.store(), path.bucket(), "").spec(), path.key());
    }
    return new FilePattern(file.folder().toString(), file.text());
  }

  /** The same files, from whatever working directory. */
  FilePattern absolute() {
    return namesObjects()
        ? this
        : new FilePattern(Path.of(folder).toAbsolutePath().toString(), text);
  }

  boolean isStdin() {
    return text.equals("-") && !namesObjects();
  }

  /** Whether this is standard input or a named pipe. It opens nothing. */
  boolean isPipe() {
    if (namesObjects()) {
      return false;
    }
    File plain =
        new File(text).isAbsolute() || folder.isEmpty() ? new File(text) : new File(folder, text);
    return isStdin() || (plain.exists() && !plain.isFile() && !plain.isDirectory());
  }

  /**
   * The files, in the order of their paths.
   *
   * @throws IOException if there are none, with a message that follows the pattern
   */
  List<InputFile> find() throws IOException {
    if (isStdin()) {
      return List.of(InputFile.STDIN);
    }
    try {
      if (namesObjects()) {
        return findObjects();
      }
      Path plain = Path.of(folder).resolve(text);
      if (Files.isDirectory(plain)) {
        throw new IOException(IS_A_FOLDER);
      }
      if (Files.exists(plain)) {
        return List.of(InputFile.of(plain));
      }
      Matcher wildcard = WILDCARD.matcher(text);
      List<InputFile> files =
          wildcard.find() ? glob(text.lastIndexOf('/', wildcard.start()) + 1) : List.of();
      if (files.isEmpty()) {
        throw new IOException("names no file: nothing is at " + plain.toAbsolutePath().normalize());
      }
      return files;
    } catch (StoreException e) {
      throw new IOException("cannot be read: " + e.getMessage(), e);
    } catch (AccessDeniedException e) {
      throw new IOException("cannot be read: permission is denied for " + e.getFile(), e);
    } catch (InvalidPathException e) {
      throw new IOException("is not a path: " + e.getReason(), e);
    } catch (PatternSyntaxException e) {
      throw new IOException("is neither a file nor a glob: " + e.getDescription(), e);
    }
  }

  private boolean namesObjects() {
    return new StoragePath(folder).isObject();
  }

  private List<InputFile> findObjects() throws IOException {
    StoragePath bucket = new StoragePath(folder);
    Optional<StoredObject> plain =
        text.endsWith("/") ? Optional.empty() : ObjectStorage.find(bucket.resolve(text));
    if (plain.isPresent()) {
      return List.of(InputFile.of(plain.get()));
    }
    Matcher wildcard = WILDCARD.matcher(text);
    if (!wildcard.find()) {
      throw new IOException(
          ObjectStorage.list(bucket.resolve(text).resolve("")).isEmpty()
              ? "names no file: the bucket has no such key"
              : IS_A_FOLDER);
    }
    int globStart = text.lastIndexOf('/', wildcard.start()) + 1;
    String glob = text.substring(globStart);
    Glob matcher = new Glob(glob);
    int escape = glob.indexOf('\\');
    int plainEnd = escape < 0 ? wildcard.start() : Math.min(wildcard.start(), globStart + escape);
    List<InputFile> files = new ArrayList<>();
    for (StoredObject object : ObjectStorage.list(bucket.resolve(text.substring(0, plainEnd)))) {
      String relative = object.path().key().substring(globStart);
      // Some tools mark a folder with an empty object whose key ends in a slash.
      boolean isFolder = object.path().fileName().isEmpty();
      if (!isFolder
          && (hasHiddenName(glob) || !hasHiddenName(relative))
          && Stream.of(relative.split("/", -1)).noneMatch(name -> isBookkeeping(name, glob))
          && matcher.matches(relative)) {
        files.add(InputFile.of(object));
      }
    }
    if (files.isEmpty()) {
      throw new IOException("names no file: no key in the bucket matches");
    }
    files.sort(Comparator.comparing(InputFile::path));
    return files;
  }

  private static boolean hasHiddenName(String path) {
    return path.startsWith(".") || path.contains("/.");
  }

  private static boolean isBookkeeping(String name, String glob) {
    return BOOKKEEPING.contains(name) && !glob.contains(name);
  }

  private List<InputFile> glob(int globStart) throws IOException {
    Path base = Path.of(folder).resolve(text.substring(0, globStart));
    String glob = text.substring(globStart);
    Glob matcher = new Glob(glob);
    // As in a shell, wildcards pass over hidden names.
    boolean wantsHidden = hasHiddenName(glob);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;

    List<InputFile> files = new ArrayList<>();
    if (Files.isDirectory(base)) {
      Files.walkFileTree(
          base,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          depth,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
              return path.equals(base) || isWanted(path)
                  ? FileVisitResult.CONTINUE
                  : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes)
                throws IOException {
              if (attributes.isRegularFile()
                  && isWanted(path)
                  && matcher.matches(base.relativize(path))) {
                files.add(InputFile.of(path));
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException e) throws IOException {
              throw new IOException("reaches " + path + ", which cannot be listed", e);
            }

            private boolean isWanted(Path path) {
              String name = String.valueOf(path.getFileName());
              return (wantsHidden || !name.startsWith(".")) && !isBookkeeping(name, glob);
            }
          });
    }
    files.sort(Comparator.comparing(InputFile::path));
    return files;
  }
}
