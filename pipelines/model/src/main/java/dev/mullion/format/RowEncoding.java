package dev.mullion.format;

import dev.mullion.row.Row;
import java.io.IOException;
import java.io.Serializable;

/** Turns a row's values into bytes. Threads may share one. */
public interface RowEncoding extends Serializable {
  void write(Row row, LineBuffer out) throws IOException;
}
