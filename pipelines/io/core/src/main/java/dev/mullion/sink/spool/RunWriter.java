package dev.mullion.sink.spool;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.mullion.row.Key;
import dev.mullion.row.Layout;
import dev.mullion.row.Wire;
import dev.mullion.transforms.event.Position;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a run: a new file of lines, which a {@link RunReader} gives back in the same order. */
final class RunWriter implements Closeable {
  /** Before a line that has the fields of the one before it. */
  static final int SAME_LAYOUT = 0;

  static final int NEW_LAYOUT = 1;

  /** Tells a whole run from one that was cut short. */
  static final int END = 2;

  static final int BUFFER_BYTES = 1 << 16;

  private final String name = UUID.randomUUID() + ".run";
  private final OutputStream file;

  /** Coders write single bytes, for each of which a {@code BufferedOutputStream} takes a lock. */
  private final UnsynchronizedByteArrayOutputStream out =
      UnsynchronizedByteArrayOutputStream.builder().get();

  private @Nullable Layout layout;

  RunWriter(Path folder) throws IOException {
    file = Files.newOutputStream(folder.resolve(name), CREATE_NEW);
  }

  String name() {
    return name;
  }

  void write(Line line) throws IOException {
    if (line.layout().equals(layout)) {
      out.write(SAME_LAYOUT);
    } else {
      layout = line.layout();
      out.write(NEW_LAYOUT);
      Wire.writeSigned(layout.size(), out);
      for (String field : layout.names()) {
        Wire.writeText(field, out);
      }
    }
    Wire.writeSigned(line.time, out);
    Key.coder().encode(line.key, out);
    Position.coder().encode(line.position, out);
    Wire.writeSigned(line.revision, out);
    Wire.writeBytes(line.text(), out);
    if (out.size() >= BUFFER_BYTES) {
      out.writeTo(file);
      out.reset();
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
