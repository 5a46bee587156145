package dev.mullion.sink.spool;

import static java.util.Objects.requireNonNull;

import dev.mullion.row.Layout;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.accumulator.Wire;
import dev.mullion.transforms.event.Position;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link RunWriter} wrote. */
final class RunReader implements Closeable {
  private final InputStream in;
  private Layout layout = Layout.of();
  private String partition = SpooledRow.UNPARTITIONED;
  private @Nullable SpooledRow current;

  RunReader(StoragePath run) throws IOException {
    in =
        new UnsynchronizedBufferedInputStream.Builder()
            .setInputStream(run.open())
            .setBufferSize(RunWriter.BUFFER_BYTES)
            .get();
  }

  SpooledRow current() {
    return requireNonNull(current);
  }

  /** Moves to the next row, and returns whether there is one. */
  boolean advance() throws IOException {
    int tag = Wire.readByte(in);
    if (tag == RunWriter.END) {
      return false;
    }
    if (tag == RunWriter.NEW_GROUP) {
      String folder = Wire.readText(in);
      // One instance compares at once.
      partition = folder.isEmpty() ? SpooledRow.UNPARTITIONED : folder;
      List<String> names = new ArrayList<>();
      for (long left = Wire.readSigned(in); left > 0; left--) {
        names.add(Wire.readText(in));
      }
      layout = Layout.of(names);
    }
    current =
        new SpooledRow(
            partition,
            Wire.readSigned(in),
            Position.coder().decode(in),
            Wire.readSigned(in),
            layout,
            Wire.readBytes(in),
            (int) Wire.readSigned(in));
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
