package dev.mullion.transforms.store;

import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;

/** Records in memory, read in order of due time and, among ties, in the order they were added. */
@Internal
public final class SortedRecords {
  /** The widest spread of due times that still packs into a long beside an offset. */
  static final long MAX_SPREAD = (1L << 32) - 1;

  private static final int OFFSET_BITS = 31;

  private final byte[] bytes;
  private final long earliest;
  private final Records cursor;
  private final long[] order;
  private int size;
  private int next;

  SortedRecords(byte[] bytes, long earliest) {
    this.bytes = bytes;
    this.earliest = earliest;
    this.cursor = new Records(bytes);
    int count = 0;
    for (Records each = new Records(bytes); each.next(); ) {
      count++;
    }
    order = new long[count];
    while (cursor.next()) {
      order[size++] = (cursor.due() - earliest) << OFFSET_BITS | cursor.start();
    }
    Arrays.sort(order, 0, size);
  }

  public boolean hasNext() {
    return next < size;
  }

  public long nextDue() {
    return dueAt(next);
  }

  /** Returns a cursor at the next record, good until the next call. */
  public Records next() {
    return at(next++);
  }

  int size() {
    return size;
  }

  long dueAt(int index) {
    return earliest + (order[index] >>> OFFSET_BITS);
  }

  Records at(int index) {
    cursor.moveTo(bytes, (int) (order[index] & Integer.MAX_VALUE));
    return cursor;
  }

  void truncate(int newSize) {
    size = newSize;
  }
}
