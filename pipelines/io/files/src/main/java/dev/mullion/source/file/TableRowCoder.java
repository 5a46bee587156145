package dev.mullion.source.file;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.row.ValueCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the rows of one table, with a number in place of their field names. It learns the layouts
 * as it encodes, so only this coder, or a later copy of it, can decode them.
 */
final class TableRowCoder extends CustomCoder<Row> {
  private static final long serialVersionUID = 1;

  /** Bounds the memory when every row brings new names. Later layouts go with their rows. */
  private static final int MOST_LAYOUTS = 1_024;

  private final List<Layout> layouts = new ArrayList<>();
  private final Map<Layout, Integer> numbers = new HashMap<>();
  private final RowCoder whole = RowCoder.of();

  @Override
  public void encode(Row row, OutputStream out) throws IOException {
    Layout layout = row.layout();
    if (layouts.size() < MOST_LAYOUTS && numbers.putIfAbsent(layout, layouts.size()) == null) {
      layouts.add(layout);
    }
    int number = numbers.getOrDefault(layout, MOST_LAYOUTS);
    VarInt.encode(number, out);
    if (number == MOST_LAYOUTS) {
      whole.encode(row, out);
      return;
    }
    for (int i = 0; i < layout.size(); i++) {
      ValueCoder.of().encode(row.get(i), out);
    }
  }

  @Override
  public Row decode(InputStream in) throws IOException {
    int number = VarInt.decodeInt(in);
    if (number == MOST_LAYOUTS) {
      return whole.decode(in);
    }
    Layout layout = layouts.get(number);
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ValueCoder.of().decode(in);
    }
    return Row.of(layout, values);
  }
}
