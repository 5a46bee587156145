package dev.mullion.sink.rolling;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.mullion.format.LineBuffer;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.Event;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/**
 * One worker's text files on a disk. Each has a name that no other has had, so a restart overwrites
 * nothing, and a batch is on the disk before its bundle ends, so a checkpoint skips nothing.
 */
final class AppendingWriter implements Destination.Connection {
  static final int MOST_OPEN_FILES = 64;

  private static final long MOST_BYTES = 128L << 20;

  private record GrowingFile(FileChannel channel, Instant fullAt, int width) {}

  private final RollingFolder folder;
  private final IdentifiedRows identified;
  private final LinesUnderHeader lines;

  /** By partition, with the one that has gone longest without a row first. */
  private final Map<String, GrowingFile> open = new LinkedHashMap<>();

  AppendingWriter(RollingFolder folder) throws IOException {
    this.folder = folder;
    this.identified = new IdentifiedRows(folder.feed());
    this.lines =
        new LinesUnderHeader(requireNonNull(folder.format().lines()), folder.feed().fields());
    WholeFiles.makeFolder(folder.path());
  }

  @Override
  public void send(List<Event<Result>> batch) throws IOException, RefusedRowsException {
    Map<String, List<Row>> partitions = new LinkedHashMap<>();
    Map<Integer, Refusal> refused = new HashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      try {
        String partition = folder.partitioning().partitionOf(batch.get(i));
        Row row = identified.of(batch.get(i));
        lines.observe(row);
        partitions.computeIfAbsent(partition, absent -> new ArrayList<>()).add(row);
      } catch (BadValueException e) {
        refused.put(i, RollingFolder.refusalOf(e));
      }
    }
    for (Map.Entry<String, List<Row>> partition : partitions.entrySet()) {
      LineBuffer text = new LineBuffer();
      FileChannel file = fileOf(partition.getKey());
      if (file.size() == 0) {
        lines.writeHeader(text);
      }
      for (Row row : partition.getValue()) {
        lines.write(row, text);
      }
      append(file, text);
    }
    if (!refused.isEmpty()) {
      throw new RefusedRowsException(refused);
    }
  }

  private FileChannel fileOf(String partition) throws IOException {
    Instant now = Instant.now();
    GrowingFile file = open.remove(partition);
    if (file != null
        && (file.width() < lines.width()
            || now.isAfter(file.fullAt())
            || file.channel().size() > MOST_BYTES)) {
      file.channel().close();
      file = null;
    }
    if (file == null) {
      if (open.size() == MOST_OPEN_FILES) {
        Iterator<GrowingFile> idlest = open.values().iterator();
        idlest.next().channel().close();
        idlest.remove();
      }
      StoragePath path = folder.file(partition, now, UUID.randomUUID().toString());
      WholeFiles.makeFolder(path.folder());
      file =
          new GrowingFile(
              FileChannel.open(path.toPath(), CREATE_NEW, WRITE),
              now.plus(folder.roll()),
              lines.width());
    }
    open.put(partition, file);
    return file.channel();
  }

  private static void append(FileChannel file, LineBuffer text) throws IOException {
    long whole = file.size();
    try {
      text.writeTo(Channels.newOutputStream(file));
      file.force(false);
    } catch (IOException e) {
      // A full disk must not leave half a line.
      file.truncate(whole);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(open.values().stream().map(GrowingFile::channel).toArray(Closeable[]::new));
  }
}
