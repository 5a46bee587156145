package dev.mullion.sink.rolling;

import dev.mullion.format.LineBuffer;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.file.RowValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Rows as bytes, with their fields' names only where those change. Checkpoints hold this. */
final class RowBlock {
  private static final int WHOLE_ROW = 0;
  private static final int VALUES_ONLY = 1;

  private final LineBuffer bytes = new LineBuffer();
  private @Nullable Layout layout;

  void add(Row row) throws IOException {
    if (row.layout().equals(layout)) {
      bytes.write(VALUES_ONLY);
      RowValues.writeAsTheyAre(row, bytes);
    } else {
      layout = row.layout();
      bytes.write(WHOLE_ROW);
      RowCoder.of().encode(row, bytes);
    }
  }

  byte[] toByteArray() {
    return bytes.toByteArray();
  }

  static void read(List<byte[]> blocks, IOConsumer<Row> action) throws IOException {
    for (byte[] block : blocks) {
      InputStream in = new ByteArrayInputStream(block);
      Layout fields = Layout.of();
      for (int tag = in.read(); tag >= 0; tag = in.read()) {
        Row row = tag == WHOLE_ROW ? RowCoder.of().decode(in) : RowValues.read(fields, in);
        fields = row.layout();
        action.accept(row);
      }
    }
  }
}
