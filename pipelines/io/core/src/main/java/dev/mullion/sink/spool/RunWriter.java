package dev.mullion.sink.spool;

import dev.mullion.format.LineBuffer;
import dev.mullion.row.Layout;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.accumulator.Wire;
import dev.mullion.transforms.event.Position;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a run: a new file of rows, which a {@link RunReader} gives back in the same order. */
final class RunWriter implements Closeable {
  /** Before a row that has the fields and the partition of the one before it. */
  static final int SAME_GROUP = 0;

  static final int NEW_GROUP = 1;

  /** Tells a whole run from one that was cut short. */
  static final int END = 2;

  static final int BUFFER_BYTES = 1 << 16;

  private final String name = UUID.randomUUID() + ".run";
  private final OutputStream file;
  private final LineBuffer out = new LineBuffer();
  private @Nullable Layout layout;
  private String partition = SpooledRow.UNPARTITIONED;

  RunWriter(StoragePath folder) throws IOException {
    file = folder.resolve(name).create();
  }

  String name() {
    return name;
  }

  void write(SpooledRow row) throws IOException {
    if (row.layout().equals(layout) && row.partition().equals(partition)) {
      out.write(SAME_GROUP);
    } else {
      layout = row.layout();
      partition = row.partition();
      out.write(NEW_GROUP);
      Wire.writeText(partition, out);
      Wire.writeSigned(layout.size(), out);
      for (String field : layout.names()) {
        Wire.writeText(field, out);
      }
    }
    Wire.writeSigned(row.time, out);
    Position.coder().encode(row.position, out);
    Wire.writeSigned(row.revision, out);
    Wire.writeBytes(row.bytes, out);
    Wire.writeSigned(row.keyLength, out);
    if (out.size() >= BUFFER_BYTES) {
      out.writeTo(file);
      out.clear();
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      out.write(END);
      out.writeTo(file);
    }
  }
}
