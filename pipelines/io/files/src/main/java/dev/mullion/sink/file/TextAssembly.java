package dev.mullion.sink.file;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.mullion.format.CsvLines;
import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.row.Layout;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Deals spooled lines to each partition's files, under one header. Rows from JSON may each have
 * other fields; a header then has them all, in the order in which they first appear, which takes a
 * second pass.
 */
final class TextAssembly implements Closeable {
  private static final int BUFFER_BYTES = 1 << 15;

  private record Part(LineBuffer waiting, OutputStream file) implements Closeable {
    @Override
    public void close() throws IOException {
      try (file) {
        waiting.writeTo(file);
      }
    }
  }

  private final StagedFiles files;
  private final LineFormat format;
  private final boolean gzip;
  private final Set<String> fields = new LinkedHashSet<>();
  private @Nullable Layout lastLayout;
  private boolean mixed;

  private @Nullable String partition;
  private final List<Part> parts = new ArrayList<>();
  private int turn;

  TextAssembly(StagedFiles files, LineFormat format, boolean gzip) {
    this.files = files;
    this.format = format;
    this.gzip = gzip;
  }

  /** Writes the files; if there are no rows, their header is {@code knownFields}. */
  void write(Spool spool, List<String> knownFields) throws IOException {
    spool.read(this::copyWhileAlike);
    if (partition == null && !files.isPartitioned()) {
      begin(SpooledRow.UNPARTITIONED, knownFields.isEmpty() ? null : Layout.of(knownFields));
    }
    if (mixed && format instanceof CsvLines csv) {
      Layout all = Layout.of(List.copyOf(fields));
      close();
      spool.read(
          row -> {
            LineBuffer out = nextPart(row, all);
            if (row.layout().equals(all)) {
              row.writeTo(out);
            } else {
              out.writeText(spread(row, all, csv));
            }
            out.write('\n');
          });
    }
  }

  private void copyWhileAlike(SpooledRow row) throws IOException {
    if (!row.layout().equals(lastLayout) && format instanceof CsvLines) {
      mixed = lastLayout != null;
      lastLayout = row.layout();
      fields.addAll(lastLayout.names());
    }
    if (!mixed) {
      LineBuffer out = nextPart(row, row.layout());
      row.writeTo(out);
      out.write('\n');
    }
  }

  private LineBuffer nextPart(SpooledRow row, Layout header) throws IOException {
    if (!row.partition().equals(partition)) {
      begin(row.partition(), header);
    }
    Part part = parts.get(turn);
    turn = turn + 1 == parts.size() ? 0 : turn + 1;
    if (part.waiting().size() >= BUFFER_BYTES) {
      part.waiting().writeTo(part.file());
      part.waiting().clear();
    }
    return part.waiting();
  }

  private void begin(String next, @Nullable Layout columns) throws IOException {
    close();
    partition = next;
    String header = columns == null ? null : format.header(columns);
    for (Path path : files.of(next)) {
      OutputStream file = Files.newOutputStream(path);
      Part part =
          new Part(new LineBuffer(), gzip ? new GZIPOutputStream(file, BUFFER_BYTES) : file);
      parts.add(part);
      if (header != null) {
        part.waiting().writeText(header + "\n");
      }
    }
  }

  private static String spread(SpooledRow row, Layout all, CsvLines csv) {
    List<String> cells =
        CsvReader.builder()
            .fieldSeparator(csv.separator())
            .ofSingleCsvRecord(row.text())
            .getFields();
    List<@Nullable String> spread = new ArrayList<>(Collections.nCopies(all.size(), null));
    for (int i = 0; i < row.layout().size(); i++) {
      spread.set(all.indexOf(row.layout().name(i)), cells.get(i));
    }
    return csv.join(spread);
  }

  /** Ends the files of the present partition. */
  @Override
  public void close() throws IOException {
    Part[] ended = parts.toArray(Part[]::new);
    parts.clear();
    partition = null;
    turn = 0;
    IOUtils.close(ended);
  }
}
