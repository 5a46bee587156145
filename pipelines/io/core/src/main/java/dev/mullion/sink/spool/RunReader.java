package dev.mullion.sink.spool;

import dev.mullion.row.Key;
import dev.mullion.row.Layout;
import dev.mullion.row.Wire;
import dev.mullion.transforms.event.Position;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link RunWriter} wrote. */
final class RunReader implements Closeable {
  private final InputStream in;
  private Layout layout = Layout.of();

  RunReader(Path run) throws IOException {
    in =
        new UnsynchronizedBufferedInputStream.Builder()
            .setInputStream(Files.newInputStream(run))
            .setBufferSize(RunWriter.BUFFER_BYTES)
            .get();
  }

  /** The next line, or null at the end. */
  @Nullable Line next() throws IOException {
    int tag = Wire.readByte(in);
    if (tag == RunWriter.END) {
      return null;
    }
    if (tag == RunWriter.NEW_LAYOUT) {
      List<String> names = new ArrayList<>();
      for (long left = Wire.readSigned(in); left > 0; left--) {
        names.add(Wire.readText(in));
      }
      layout = Layout.of(names);
    }
    return new Line(
        Wire.readSigned(in),
        Key.coder().decode(in),
        Position.coder().decode(in),
        Wire.readSigned(in),
        layout,
        Wire.readBytes(in));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
