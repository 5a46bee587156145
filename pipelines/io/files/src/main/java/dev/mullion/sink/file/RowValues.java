package dev.mullion.sink.file;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.RowEncoding;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueCoder;
import dev.mullion.sink.TypedRows;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A row's values with their types but without their names, as rows wait for a typed file. */
public record RowValues(TypedRows types) implements RowEncoding {
  @Override
  public void write(Row row, LineBuffer out) throws IOException {
    writeAsTheyAre(types.apply(row), out);
  }

  public static void writeAsTheyAre(Row row, LineBuffer out) throws IOException {
    for (int i = 0; i < row.layout().size(); i++) {
      ValueCoder.of().encode(row.get(i), out);
    }
  }

  public static Row read(Layout layout, InputStream in) throws IOException {
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ValueCoder.of().decode(in);
    }
    return Row.of(layout, values);
  }
}
