package dev.mullion.sink.rolling;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.ValueType;
import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.Feed;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.file.OutputFormat;
import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes files that appear only when they are whole. Later ones keep the columns of earlier ones.
 */
final class WholeFiles {
  private static final int BUFFER_BYTES = 1 << 16;

  private final RollingFolder folder;
  private final SchemaInference inference;
  private final @Nullable LinesUnderHeader lines;

  WholeFiles(RollingFolder folder) {
    this.folder = folder;
    this.inference = SchemaInference.ofEndlessOutput(columnsOf(folder.feed()));
    LineFormat format = folder.format().lines();
    this.lines = format == null ? null : new LinesUnderHeader(format, folder.feed().fields());
  }

  private static Map<String, ValueType> columnsOf(Feed feed) {
    Map<String, ValueType> columns = TypedRows.columnsOf(feed);
    if (feed.panes() != Feed.Panes.SINGLE) {
      columns.put(IdentifiedRows.REVISION, ValueType.INTEGER);
    }
    return columns;
  }

  /** Shows that files can be written in the folder. */
  static void probe(StoragePath folder) throws IOException, DeliveryException {
    if (!folder.isObject()) {
      makeFolder(folder);
      ScratchFolder.in(folder.toPath()).close();
      return;
    }
    StoragePath probe = folder.resolve(".mullion-probe");
    try {
      probe.create().close();
    } catch (StoreException e) {
      throw judged(e);
    }
    // A login that may only add objects serves too.
    IOUtils.closeQuietly(probe::delete);
  }

  static void makeFolder(StoragePath folder) throws IOException {
    if (!Files.isDirectory(folder.toPath())) {
      Files.createDirectories(folder.toPath());
    }
  }

  /**
   * Whether there is a file with all the rows that {@code file} would have. A name ends in the
   * number of blocks that were held, and blocks are only ever added.
   */
  static boolean isCovered(StoragePath file) {
    String stem = StringUtils.substringBeforeLast(file.fileName(), "-") + "-";
    int blocks = blocksIn(file.fileName());
    try {
      return namesIn(file.folder(), stem).stream().anyMatch(name -> blocksIn(name) >= blocks);
    } catch (IOException e) {
      // Writing the rows again is safe, and needs no right to list.
      return false;
    }
  }

  /** The names in {@code folder} that begin with {@code prefix}. */
  static List<String> namesIn(StoragePath folder, String prefix) throws IOException {
    if (folder.isObject()) {
      return ObjectStorage.list(folder.resolve(prefix)).stream()
          .map(object -> object.path().fileName())
          .toList();
    }
    try (Stream<Path> all = Files.list(folder.toPath())) {
      return all.map(path -> String.valueOf(path.getFileName()))
          .filter(name -> name.startsWith(prefix))
          .toList();
    }
  }

  private static int blocksIn(String name) {
    return NumberUtils.toInt(
        StringUtils.substringAfterLast(FilenameUtils.removeExtension(name), "-"));
  }

  /** Writes the rows of these {@link RowBlock}s. */
  synchronized void write(StoragePath target, List<byte[]> blocks)
      throws IOException, DeliveryException {
    store(
        target,
        out -> {
          if (lines == null) {
            writeTyped(blocks, out);
          } else {
            writeLines(blocks, lines, out);
          }
        });
  }

  /** Writes lines that need no header. */
  void writeText(StoragePath target, List<byte[]> text) throws IOException, DeliveryException {
    store(target, out -> IOConsumer.forEach(text, out::write));
  }

  private void store(StoragePath target, IOConsumer<OutputStream> content)
      throws IOException, DeliveryException {
    if (!target.isObject()) {
      makeFolder(target.folder());
    }
    try (ScratchFolder scratch =
        target.isObject() ? ScratchFolder.temporary() : ScratchFolder.in(folder.path().toPath())) {
      Path staged = scratch.path().resolve("part");
      try (OutputStream out =
          new BufferedOutputStream(Files.newOutputStream(staged), BUFFER_BYTES)) {
        content.accept(out);
      }
      if (target.isObject()) {
        ObjectStorage.upload(staged, target);
      } else {
        try (FileChannel file = FileChannel.open(staged, WRITE)) {
          file.force(true);
        }
        Files.move(staged, target.toPath(), ATOMIC_MOVE);
      }
    } catch (StoreException e) {
      throw judged(e);
    }
  }

  private void writeTyped(List<byte[]> blocks, OutputStream out) throws IOException {
    RowBlock.read(blocks, inference::observe);
    OutputFormat format = folder.format();
    try (TypedFileFormat.Writer writer =
        format.typed().create(out, inference.schema(), format.zone())) {
      RowBlock.read(blocks, writer::write);
    }
  }

  private static void writeLines(List<byte[]> blocks, LinesUnderHeader lines, OutputStream out)
      throws IOException {
    RowBlock.read(blocks, lines::observe);
    LineBuffer text = new LineBuffer();
    lines.writeHeader(text);
    RowBlock.read(
        blocks,
        row -> {
          lines.write(row, text);
          text.writeTo(out);
          text.clear();
        });
  }

  static DeliveryException judged(StoreException failure) {
    String problem = String.valueOf(failure.getMessage());
    return failure.mayPass()
        ? DeliveryException.passing(problem)
        : DeliveryException.refused(problem);
  }
}
