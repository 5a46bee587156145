package dev.mullion.flink;

import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.beam.sdk.coders.Coder;
import org.apache.flink.runtime.state.KeyGroupRange;

/**
 * One file of a {@link SinkJournal}: a batch of rows or, with the number 0, its writer's lease.
 *
 * @param generation is higher for each writer that takes over any of these key groups
 * @param number counts the writer's batches
 * @param restoredFrom the checkpoint from which the writer began, or 0
 */
record JournalFile(long generation, long number, long restoredFrom, KeyGroupRange groups) {
  static final Comparator<JournalFile> OLDEST_FIRST =
      Comparator.comparingLong(JournalFile::generation).thenComparingLong(JournalFile::number);

  private static final Pattern NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-from-(\\d{1,18})-groups-(\\d{1,5})-(\\d{1,5})");

  /** Takes a batch's rows, with the watermark at which it was written. */
  interface RowVisitor {
    void visit(int group, Event<Result> row, long watermark);
  }

  static Optional<JournalFile> named(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new JournalFile(
            Long.parseLong(parts.group(1)),
            Long.parseLong(parts.group(2)),
            Long.parseLong(parts.group(3)),
            KeyGroupRange.of(Integer.parseInt(parts.group(4)), Integer.parseInt(parts.group(5)))));
  }

  String name() {
    return generation
        + "-"
        + number
        + "-from-"
        + restoredFrom
        + "-groups-"
        + groups.getStartKeyGroup()
        + "-"
        + groups.getEndKeyGroup();
  }

  JournalFile numbered(long other) {
    return new JournalFile(generation, other, restoredFrom, groups);
  }

  boolean isLease() {
    return number == 0;
  }

  boolean sharesGroupsWith(KeyGroupRange others) {
    return groups.getIntersection(others).getNumberOfKeyGroups() > 0;
  }

  /** A file's content: each row after its key group, then the watermark and a checksum. */
  static final class Content {
    private static final int TRAILER_BYTES = 2 * Long.BYTES;

    private final Coder<Event<Result>> coder = EventCoder.of(ResultCoder.of());
    private final ByteSink rows = new ByteSink();

    void add(int group, Event<Result> row) {
      rows.writeLong(group);
      rows.write(coder, row);
    }

    int size() {
      return rows.size();
    }

    /** Returns the file's bytes, and begins the next. */
    byte[] take(long watermark) {
      rows.write(new byte[TRAILER_BYTES], 0, TRAILER_BYTES);
      byte[] bytes = rows.take();
      rows.reset();
      ByteBuffer trailer = ByteBuffer.wrap(bytes).position(bytes.length - TRAILER_BYTES);
      trailer.putLong(watermark).putLong(checksum(bytes));
      return bytes;
    }

    /** A file that is not whole has no rows, since its writer did not get as far as the sink. */
    void read(byte[] bytes, RowVisitor visitor) {
      ByteBuffer all = ByteBuffer.wrap(bytes);
      if (bytes.length < TRAILER_BYTES
          || all.getLong(bytes.length - Long.BYTES) != checksum(bytes)) {
        return;
      }
      long watermark = all.getLong(bytes.length - TRAILER_BYTES);
      for (ByteSource in = new ByteSource(bytes); in.available() > TRAILER_BYTES; ) {
        visitor.visit(in.readInt(), in.read(coder), watermark);
      }
    }

    private static long checksum(byte[] bytes) {
      CRC32C sum = new CRC32C();
      sum.update(bytes, 0, bytes.length - Long.BYTES);
      return sum.getValue();
    }
  }
}
