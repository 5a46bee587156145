package dev.mullion.sink.rolling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mullion.format.LineFormat;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One worker's run of files. Each has a name that no other has had, so a restart overwrites
 * nothing, and a batch is on the disk before its bundle ends, so a checkpoint skips nothing.
 */
final class RollingWriter implements Destination.Connection {
  private static final long MOST_BYTES = 128L << 20;
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

  /** A file takes rows for at most {@code roll} after it was created. */
  record Folder(String path, String extension, LineFormat format, Duration roll, Feed feed)
      implements Destination {
    @Override
    public Connection open() throws IOException {
      Files.createDirectories(Path.of(path));
      return new RollingWriter(this);
    }
  }

  private final Folder folder;
  private final IdentifiedRows identified;
  private final boolean hasHeader;

  /** In a format with a header: every field so far. A row with a new one begins a new file. */
  private Layout columns;

  private @Nullable FileChannel file;
  private Instant fullAt = Instant.MIN;

  private RollingWriter(Folder folder) {
    this.folder = folder;
    this.identified = new IdentifiedRows(folder.feed());
    this.columns = Layout.of(folder.feed().fields());
    this.hasHeader = folder.format().header(columns) != null;
  }

  @Override
  public void send(List<Event<Result>> batch) throws IOException {
    List<Row> rows = batch.stream().map(identified::of).toList();
    int width = columns.size();
    if (hasHeader) {
      rows.stream().map(Row::layout).distinct().forEach(l -> columns = columns.plus(l.names()));
    }
    StringBuilder text = new StringBuilder();
    Instant now = Instant.now();
    if (file == null || columns.size() > width || now.isAfter(fullAt) || file.size() > MOST_BYTES) {
      close();
      String name =
          "part-%s-%s.%s".formatted(STAMP.format(now), UUID.randomUUID(), folder.extension());
      file = FileChannel.open(Path.of(folder.path(), name), CREATE_NEW, WRITE);
      fullAt = now.plus(folder.roll());
      if (hasHeader) {
        text.append(folder.format().header(columns)).append('\n');
      }
    }
    for (Row row : rows) {
      text.append(folder.format().line(hasHeader ? inColumns(row) : row)).append('\n');
    }
    append(file, UTF_8.encode(text.toString()));
  }

  private Row inColumns(Row row) {
    return row.layout().equals(columns)
        ? row
        : Row.of(columns, columns.names().stream().map(name -> cell(row, name)).toArray());
  }

  private static @Nullable Object cell(Row row, String name) {
    int index = row.layout().indexOf(name);
    return index == Layout.ABSENT ? null : row.get(index);
  }

  private static void append(FileChannel file, ByteBuffer lines) throws IOException {
    long whole = file.size();
    try {
      while (lines.hasRemaining()) {
        file.write(lines);
      }
      file.force(false);
    } catch (IOException e) {
      // A full disk must not leave half a line.
      file.truncate(whole);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
