package dev.mullion.sink.file;

import static java.util.Objects.requireNonNull;

import dev.mullion.format.RowSchema;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes spooled rows as Parquet or Avro. A first pass chooses one schema for all the files, and
 * counts. The second writes one file after another, since each writer holds a whole row group.
 */
final class TypedAssembly implements Closeable {
  private final StagedFiles files;
  private final OutputFormat format;
  private final TypedFileFormat writers;

  /** Of each partition, in order. */
  private final Map<String, long[]> rowCounts = new LinkedHashMap<>();

  private final Deque<PlannedFile> planned = new ArrayDeque<>();
  private TypedFileFormat.@Nullable Writer writer;
  private long rowsLeft;

  private record PlannedFile(Path path, long rows) {}

  TypedAssembly(StagedFiles files, OutputFormat format) {
    this.files = files;
    this.format = format;
    this.writers = format.typed();
  }

  void write(Spool spool, Map<String, ValueType> known) throws IOException {
    SchemaInference inference = SchemaInference.ofWholeOutput(known);
    if (!files.isPartitioned()) {
      rowCounts.put(SpooledRow.UNPARTITIONED, new long[1]);
    }
    spool.read(
        row -> {
          inference.observe(decode(row));
          rowCounts.computeIfAbsent(row.partition(), absent -> new long[1])[0]++;
        });
    for (Map.Entry<String, long[]> partition : rowCounts.entrySet()) {
      List<Path> shards = files.of(partition.getKey());
      for (int i = 0; i < shards.size(); i++) {
        long share = (partition.getValue()[0] + shards.size() - 1 - i) / shards.size();
        planned.add(new PlannedFile(shards.get(i), share));
      }
    }
    RowSchema schema = inference.schema();
    spool.read(
        row -> {
          while (rowsLeft == 0) {
            beginNextFile(schema);
          }
          requireNonNull(writer).write(decode(row));
          rowsLeft--;
        });
    while (!planned.isEmpty()) {
      beginNextFile(schema);
    }
  }

  private void beginNextFile(RowSchema schema) throws IOException {
    close();
    PlannedFile next = planned.removeFirst();
    writer =
        writers.create(
            new BufferedOutputStream(Files.newOutputStream(next.path())), schema, format.zone());
    rowsLeft = next.rows();
  }

  private static Row decode(SpooledRow row) throws IOException {
    return RowValues.read(row.layout(), row.open());
  }

  /** Ends the present file. */
  @Override
  public void close() throws IOException {
    TypedFileFormat.Writer ended = writer;
    writer = null;
    IOUtils.close(ended);
  }
}
