package dev.mullion.parquet;

import dev.mullion.format.RecordLimits;
import java.io.IOException;

/** Counts what one reader's columns hold together, before they take it. */
final class PageMemory {
  private final long limit = RecordLimits.bufferBytes();
  private long held;

  /** One page or dictionary at a time. */
  final class Share {
    private long bytes;

    void reset() {
      held -= bytes;
      bytes = 0;
    }

    void add(long more) throws IOException {
      bytes += more;
      held += more;
      if (held > limit) {
        throw RecordLimits.pastBuffer("the Parquet file's pages, decompressed,");
      }
    }
  }
}
