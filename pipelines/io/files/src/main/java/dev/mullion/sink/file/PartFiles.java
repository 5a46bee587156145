package dev.mullion.sink.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;

/** Deals lines to one or more files in turn. */
final class PartFiles implements Closeable {
  private static final int BUFFER_BYTES = 1 << 15;

  private final List<OutputStream> parts = new ArrayList<>();
  private int turn;

  PartFiles(List<Path> paths, boolean gzip) throws IOException {
    try {
      for (Path path : paths) {
        OutputStream file = Files.newOutputStream(path);
        parts.add(
            new BufferedOutputStream(
                gzip ? new GZIPOutputStream(file, BUFFER_BYTES) : file, BUFFER_BYTES));
      }
    } catch (IOException e) {
      parts.forEach(IOUtils::closeQuietly);
      throw e;
    }
  }

  /** Writes a line to every file. */
  void writeHeader(String header) throws IOException {
    for (int i = 0; i < parts.size(); i++) {
      write(header.getBytes(UTF_8));
    }
  }

  void write(byte[] line) throws IOException {
    OutputStream part = parts.get(turn);
    part.write(line);
    part.write('\n');
    turn = (turn + 1) % parts.size();
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(parts.toArray(OutputStream[]::new));
  }
}
