package dev.mullion.transforms.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue of {@link Records} by due time, of any size, kept in cells.
 *
 * <p>Records lie unsorted in buckets whose time ranges do not overlap. Adding appends a segment to
 * a bucket and rewrites nothing. Sorting is put off until a bucket is the earliest: one that fits
 * in memory is sorted there, and one that does not is first dealt into narrower ones. A record is
 * therefore moved O(log n) times, always in bulk, and memory holds one bucket at a time. Records
 * due at one instant are never parted, so they alone must fit in memory together.
 */
@Internal
public final class Agenda {
  /** The due time of an empty agenda. */
  public static final long NOTHING = Long.MAX_VALUE;

  private static final int SEGMENT_BYTES = 64 << 10;
  private static final int BUCKET_BYTES = 1 << 20;

  /** Counted for each segment, so that many tiny ones also fill a bucket. */
  private static final int SEGMENT_OVERHEAD = 64;

  /** Past this many, buckets grow instead of multiplying, which bounds the index. */
  private static final int MAX_BUCKETS = 64;

  private static final int BUCKET_WEIGHT = 64;
  private static final int FAN_OUT = 16;
  private static final int SMALLEST_REMAINDER = 64;

  private final Cells cells;
  private final CellId.Kind kind;
  private final List<Bucket> buckets = new ArrayList<>();
  private @Nullable Bucket lastUsed;
  private long lastBucketId;
  private int expected;

  public Agenda(Cells cells, CellId.Kind kind) {
    this.cells = cells;
    this.kind = kind;
  }

  public long earliest() {
    return buckets.isEmpty() ? NOTHING : buckets.get(0).earliest;
  }

  /** About how much state the records take. */
  public long bytes() {
    long bytes = 0;
    for (Bucket bucket : buckets) {
      bytes += bucket.storedBytes;
    }
    return bytes;
  }

  /** A guess at the heap that the index and the records not yet stored take. */
  public long weight() {
    long weight = 0;
    for (Bucket bucket : buckets) {
      weight += BUCKET_WEIGHT + (bucket.pending == null ? 0 : bucket.pending.capacity());
    }
    return weight;
  }

  /** Says that about this many bytes are coming, most of them probably for one bucket. */
  public void expect(int bytes) {
    expected = Math.min(bytes, SEGMENT_BYTES);
  }

  public void add(Records record) {
    record.copyTo(bucketFor(record.due()).pendingFor(record.due()));
  }

  public void add(Records record, long due) {
    record.copyTo(bucketFor(due).pendingFor(due), due);
  }

  public void add(long due, ByteSink body) {
    Records.append(due, body, bucketFor(due).pendingFor(due));
  }

  /** Removes some of the earliest records that are due before {@code limit}; null if none is. */
  public @Nullable SortedRecords takeBefore(long limit) {
    while (earliest() < limit) {
      Bucket bucket = buckets.remove(0);
      lastUsed = null;
      if (bucket.canBeSorted()) {
        SortedRecords records = new SortedRecords(bucket.drainWhole(), bucket.earliest);
        putBack(records, limit);
        return records;
      }
      deal(bucket);
    }
    return null;
  }

  /** Stores the records still in memory, and writes the index. */
  public void write(ByteSink out) {
    out.writeLong(lastBucketId);
    out.writeLong(buckets.size());
    for (Bucket bucket : buckets) {
      bucket.store();
      bucket.pending = null;
      out.writeLong(bucket.id);
      out.writeLong(bucket.earliest);
      out.writeLong(bucket.latest - bucket.earliest);
      out.writeLong(bucket.segments);
      out.writeLong(bucket.storedBytes);
    }
  }

  public void read(ByteSource in) {
    lastBucketId = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      Bucket bucket = new Bucket(in.readLong(), in.readLong());
      bucket.latest = bucket.earliest + in.readLong();
      bucket.segments = in.readInt();
      bucket.storedBytes = in.readLong();
      buckets.add(bucket);
    }
  }

  private Bucket bucketFor(long due) {
    Bucket recent = lastUsed;
    if (recent != null && recent.earliest <= due && due <= recent.latest) {
      return recent;
    }
    int index = buckets.size() - 1;
    while (index >= 0 && buckets.get(index).earliest > due) {
      index--;
    }
    if (buckets.size() < MAX_BUCKETS && !(index >= 0 && buckets.get(index).takes(due))) {
      // A record just ahead of a small bucket joins it, or a falling run would make one each.
      boolean joinsNext = index + 1 < buckets.size() && buckets.get(index + 1).isNew();
      if (!joinsNext) {
        buckets.add(index + 1, new Bucket(++lastBucketId, due));
      }
      index++;
    }
    lastUsed = buckets.get(Math.max(index, 0));
    return lastUsed;
  }

  /**
   * Returns to the agenda the records not yet due, in buckets that double in size, so that the next
   * small step of the watermark reads only a small bucket.
   */
  private void putBack(SortedRecords records, long limit) {
    int firstKept = records.size();
    while (firstKept > 0 && records.dueAt(firstKept - 1) >= limit) {
      firstKept--;
    }
    List<Bucket> remainder = new ArrayList<>();
    int room = 0;
    for (int from = firstKept, to = from; from < records.size(); from = to) {
      long due = records.dueAt(from);
      while (to < records.size() && records.dueAt(to) == due) {
        to++;
      }
      if (to - from > room) {
        room = Math.max(SMALLEST_REMAINDER, from - firstKept);
        remainder.add(new Bucket(++lastBucketId, due));
      }
      room -= to - from;
      for (int i = from; i < to; i++) {
        records.at(i).copyTo(remainder.get(remainder.size() - 1).pendingFor(due));
      }
    }
    buckets.addAll(0, remainder);
    records.truncate(firstKept);
  }

  private void deal(Bucket bucket) {
    long width = (bucket.latest - bucket.earliest) / FAN_OUT + 1;
    @Nullable Bucket[] parts = new Bucket[FAN_OUT];
    bucket.drain(
        segment -> {
          for (Records record = new Records(segment); record.next(); ) {
            int index = (int) ((record.due() - bucket.earliest) / width);
            Bucket part = parts[index];
            if (part == null) {
              part = parts[index] = new Bucket(++lastBucketId, record.due());
            }
            record.copyTo(part.pendingFor(record.due()));
          }
        });
    for (int i = FAN_OUT - 1; i >= 0; i--) {
      Bucket part = parts[i];
      if (part != null) {
        buckets.add(0, part);
      }
    }
  }

  private final class Bucket {
    final long id;
    long earliest;
    long latest;
    int segments;
    long storedBytes;
    @Nullable ByteSink pending;

    Bucket(long id, long due) {
      this.id = id;
      earliest = due;
      latest = due;
    }

    boolean isNew() {
      return segments == 0;
    }

    boolean takes(long due) {
      return due <= latest || storedBytes < BUCKET_BYTES / 2;
    }

    boolean canBeSorted() {
      return earliest == latest
          || (storedBytes <= BUCKET_BYTES && latest - earliest <= SortedRecords.MAX_SPREAD);
    }

    /** Returns where to write one more record. */
    ByteSink pendingFor(long due) {
      earliest = Math.min(earliest, due);
      latest = Math.max(latest, due);
      if (pending == null) {
        pending = new ByteSink(expected);
        expected = 0;
      } else if (pending.size() >= SEGMENT_BYTES) {
        store();
      }
      return pending;
    }

    void store() {
      if (pending != null && pending.size() > 0) {
        storedBytes += pending.size() + SEGMENT_OVERHEAD;
        cells.put(CellId.of(kind, id, segments++), pending.take());
      }
    }

    /** Copies each byte once, or not at all if there is one segment. */
    byte[] drainWhole() {
      List<byte[]> parts = new ArrayList<>(segments + 1);
      drain(parts::add);
      if (parts.size() == 1) {
        return parts.get(0);
      }
      int length = 0;
      for (byte[] part : parts) {
        length = Math.addExact(length, part.length);
      }
      ByteBuffer whole = ByteBuffer.allocate(length);
      parts.forEach(whole::put);
      return whole.array();
    }

    void drain(Consumer<byte[]> reader) {
      for (int i = 0; i < segments; i++) {
        CellId cell = CellId.of(kind, id, i);
        reader.accept(cells.require(cell));
        cells.remove(cell);
      }
      if (pending != null) {
        reader.accept(pending.take());
      }
    }
  }
}
