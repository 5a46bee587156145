package dev.mullion.flink;

import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.beam.sdk.coders.Coder;

/**
 * Rows on their way to a {@link JournalFile}. There a batch is its length, a checksum of the rest,
 * the watermark, and then each row after its key group.
 */
final class JournalBatch {
  private static final int UNCHECKED_BYTES = 2 * Integer.BYTES;
  private static final int HEAD_BYTES = UNCHECKED_BYTES + Long.BYTES;
  private static final Coder<Event<Result>> CODER = EventCoder.of(ResultCoder.of());

  /** Takes a batch's rows, with the watermark at which it was written. */
  interface RowVisitor {
    void visit(int group, Event<Result> row, long watermark);
  }

  private final ByteSink rows = new ByteSink();

  void add(int group, Event<Result> row) {
    if (rows.size() == 0) {
      rows.write(new byte[HEAD_BYTES], 0, HEAD_BYTES);
    }
    rows.writeLong(group);
    rows.write(CODER, row);
  }

  int size() {
    return rows.size();
  }

  /** Returns the bytes of a batch that has rows, and begins the next. */
  byte[] take(long watermark) {
    byte[] bytes = rows.take();
    rows.reset();
    ByteBuffer head = ByteBuffer.wrap(bytes).putLong(UNCHECKED_BYTES, watermark);
    head.putInt(bytes.length).putInt(checksum(bytes, 0, bytes.length));
    return bytes;
  }

  /** Stops at a batch that is not whole, since its writer did not get as far as the sink. */
  static void readAll(byte[] file, RowVisitor visitor) {
    ByteBuffer heads = ByteBuffer.wrap(file);
    for (int start = 0; file.length - start >= HEAD_BYTES; ) {
      int length = heads.getInt(start);
      if (length < HEAD_BYTES
          || length > file.length - start
          || heads.getInt(start + Integer.BYTES) != checksum(file, start, length)) {
        return;
      }
      long watermark = heads.getLong(start + UNCHECKED_BYTES);
      ByteSource in = new ByteSource(file, start + HEAD_BYTES);
      start += length;
      while (in.available() > file.length - start) {
        visitor.visit(in.readInt(), in.read(CODER), watermark);
      }
    }
  }

  private static int checksum(byte[] bytes, int start, int length) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, start + UNCHECKED_BYTES, length - UNCHECKED_BYTES);
    return (int) sum.getValue();
  }
}
