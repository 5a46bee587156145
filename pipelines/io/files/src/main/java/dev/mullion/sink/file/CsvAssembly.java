package dev.mullion.sink.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.mullion.format.CsvLines;
import dev.mullion.row.Layout;
import dev.mullion.sink.spool.Line;
import dev.mullion.sink.spool.Spool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts spooled CSV lines under one header. Rows from JSON may each have other fields; the header
 * then has them all, in the order in which they first appear, which takes a second pass.
 */
final class CsvAssembly {
  private final Spool spool;
  private final CsvLines format;
  private final Set<String> fields = new LinkedHashSet<>();
  private @Nullable Layout lastLayout;
  private boolean mixed;

  CsvAssembly(Spool spool, CsvLines format) {
    this.spool = spool;
    this.format = format;
  }

  /** Writes the files; if there are no rows, their header is {@code knownFields}. */
  void write(List<Path> paths, boolean gzip, List<String> knownFields) throws IOException {
    try (PartFiles parts = new PartFiles(paths, gzip)) {
      spool.read(line -> copyWhileAlike(line, parts));
      if (lastLayout == null && !knownFields.isEmpty()) {
        parts.writeHeader(format.header(Layout.of(knownFields)));
      }
    }
    if (mixed) {
      Layout all = Layout.of(List.copyOf(fields));
      try (PartFiles parts = new PartFiles(paths, gzip)) {
        parts.writeHeader(format.header(all));
        spool.read(
            line -> parts.write(line.layout().equals(all) ? line.text() : spread(line, all)));
      }
    }
  }

  private void copyWhileAlike(Line line, PartFiles parts) throws IOException {
    if (!line.layout().equals(lastLayout)) {
      mixed = lastLayout != null;
      lastLayout = line.layout();
      fields.addAll(lastLayout.names());
      parts.writeHeader(format.header(lastLayout));
    }
    if (!mixed) {
      parts.write(line.text());
    }
  }

  private byte[] spread(Line line, Layout all) {
    List<String> cells =
        CsvReader.builder()
            .fieldSeparator(format.separator())
            .ofSingleCsvRecord(new String(line.text(), UTF_8))
            .getFields();
    List<@Nullable String> spread = new ArrayList<>(Collections.nCopies(all.size(), null));
    for (int i = 0; i < line.layout().size(); i++) {
      spread.set(all.indexOf(line.layout().name(i)), cells.get(i));
    }
    return format.join(spread).getBytes(UTF_8);
  }
}
