package dev.mullion.sink.rolling;

import dev.mullion.row.BadValueException;
import dev.mullion.sink.Feed;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.file.OutputFormat;
import dev.mullion.sink.file.Partitioning;
import dev.mullion.storage.StoragePath;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;

/**
 * Where and how a live sink writes.
 *
 * @param roll how long a file takes rows after its first
 */
record RollingFolder(
    StoragePath path, OutputFormat format, Partitioning partitioning, Duration roll, Feed feed)
    implements Serializable {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

  StoragePath file(String partition, Instant begun, String id) {
    return file(partition, begun, id, format.extension());
  }

  StoragePath file(String partition, Instant begun, String id, String extension) {
    return path.resolve("%spart-%s-%s.%s".formatted(partition, STAMP.format(begun), id, extension));
  }

  /** Gives rows the values that a whole file gets. */
  TypedRows typedRows() {
    return format.lines() == null ? TypedRows.of(feed) : TypedRows.of(feed, List.of());
  }

  static Refusal refusalOf(BadValueException inPartition) {
    return new Refusal("it has no partition, since " + inPartition.getMessage(), true);
  }
}
