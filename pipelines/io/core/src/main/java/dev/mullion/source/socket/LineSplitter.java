package dev.mullion.source.socket;

import dev.mullion.format.RecordText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts bytes into lines as they trickle in. Of an overlong line it keeps just over the limit. */
final class LineSplitter {
  private static final int MOST_KEPT = RecordText.MAX_BYTES + 2;

  private final ByteArrayOutputStream open = new ByteArrayOutputStream();

  /** The lines that these bytes complete, without their LF or CRLF. */
  List<byte[]> add(byte[] bytes, int length) {
    List<byte[]> lines = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < length; i++) {
      if (bytes[i] == '\n') {
        keep(bytes, start, i);
        lines.add(close());
        start = i + 1;
      }
    }
    keep(bytes, start, length);
    return lines;
  }

  /** The last line, if it lacks its line end. */
  List<byte[]> end() {
    return open.size() == 0 ? List.of() : List.of(close());
  }

  private void keep(byte[] bytes, int from, int to) {
    open.write(bytes, from, Math.min(to - from, MOST_KEPT - open.size()));
  }

  private byte[] close() {
    byte[] line = open.toByteArray();
    open.reset();
    boolean endsWithReturn = line.length > 0 && line[line.length - 1] == '\r';
    return endsWithReturn ? Arrays.copyOf(line, line.length - 1) : line;
  }
}
