package dev.mullion.sink.rolling;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows of any fields as lines. In a format with a header, that has every field so far. */
final class LinesUnderHeader {
  private final LineFormat format;
  private final boolean hasHeader;
  private Layout columns;

  LinesUnderHeader(LineFormat format, List<String> knownFields) {
    this.format = format;
    this.columns = Layout.of(knownFields);
    this.hasHeader = format.header(columns) != null;
  }

  void observe(Row row) {
    if (hasHeader && !row.layout().equals(columns)) {
      columns = columns.plus(row.layout().names());
    }
  }

  /** It grows when a row has a new field, which a file that has its header cannot take. */
  int width() {
    return columns.size();
  }

  void writeHeader(LineBuffer out) {
    if (hasHeader) {
      out.writeText(format.header(columns) + "\n");
    }
  }

  /** Writes a row that has been observed. */
  void write(Row row, LineBuffer out) throws IOException {
    format.write(hasHeader && !row.layout().equals(columns) ? inColumns(row) : row, out);
    out.write('\n');
  }

  private Row inColumns(Row row) {
    return Row.of(columns, columns.names().stream().map(name -> cell(row, name)).toArray());
  }

  private static @Nullable Object cell(Row row, String name) {
    int index = row.layout().indexOf(name);
    return index == Layout.ABSENT ? null : row.get(index);
  }
}
