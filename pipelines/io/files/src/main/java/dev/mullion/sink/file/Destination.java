package dev.mullion.sink.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a sink's output ends up: one file, or parts named as {@code totals-00001-of-00004.csv}.
 *
 * @param path absolute, and past any link, so that the link is kept
 */
record Destination(Path path, @Nullable Integer shards) {
  private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)(\\.[^.]+)?(\\.gz)?$");

  static Destination of(Path path, @Nullable Integer shards) throws IOException {
    return new Destination(Files.exists(path) ? path.toRealPath() : path.toAbsolutePath(), shards);
  }

  List<Path> files() {
    if (shards == null) {
      return List.of(path);
    }
    return IntStream.range(0, shards)
        .mapToObj(
            part ->
                path.resolveSibling(
                    stem()
                        + String.format(Locale.ROOT, "-%05d-of-%05d", part, shards)
                        + extension()))
        .toList();
  }

  /**
   * The parts of a run with another number of shards, which a glob would read with the new ones.
   */
  List<Path> staleParts() throws IOException {
    if (shards == null || !Files.isDirectory(folder())) {
      return List.of();
    }
    Pattern part =
        Pattern.compile(Pattern.quote(stem()) + "-\\d{5}-of-(\\d{5})" + Pattern.quote(extension()));
    try (Stream<Path> neighbours = Files.list(folder())) {
      return neighbours
          .filter(
              file -> {
                Matcher name = part.matcher(String.valueOf(file.getFileName()));
                return name.matches() && Integer.parseInt(name.group(1)) != shards;
              })
          .toList();
    }
  }

  /** The nearest thing above the output that exists. A rename from there is atomic. */
  Path existingAncestor() {
    Path ancestor = folder();
    while (!Files.exists(ancestor) && ancestor.getParent() != null) {
      ancestor = ancestor.getParent();
    }
    return ancestor;
  }

  /** Makes {@code staged} safe to publish: on disk, and no more readable than what it replaces. */
  void secure(List<Path> staged) throws IOException {
    List<Path> files = files();
    for (int i = 0; i < files.size(); i++) {
      try (FileChannel channel = FileChannel.open(staged.get(i), WRITE)) {
        channel.force(true);
      }
      PosixFileAttributeView view =
          Files.getFileAttributeView(staged.get(i), PosixFileAttributeView.class);
      if (view != null && Files.exists(files.get(i))) {
        view.setPermissions(Files.getPosixFilePermissions(files.get(i)));
      }
    }
  }

  void replaceWith(List<Path> staged) throws IOException {
    if (!Files.isDirectory(folder())) {
      Files.createDirectories(folder());
    }
    List<Path> files = files();
    for (int i = 0; i < files.size(); i++) {
      Files.move(staged.get(i), files.get(i), ATOMIC_MOVE);
    }
    for (Path stale : staleParts()) {
      Files.delete(stale);
    }
  }

  private Path folder() {
    Path parent = path.getParent();
    return parent == null ? path : parent;
  }

  private String stem() {
    return EXTENSION.matcher(String.valueOf(path.getFileName())).replaceFirst("");
  }

  private String extension() {
    return String.valueOf(path.getFileName()).substring(stem().length());
  }
}
