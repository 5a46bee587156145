package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;

/**
 * A cursor over records laid end to end, each a due time and a body. Blocks in the shuffle and
 * segments of an {@link Agenda} share this layout, so a record moves between them as plain bytes.
 */
@Internal
public final class Records {
  private final ByteSource in;
  private int start;
  private int end;
  private long due;

  public Records(byte[] bytes) {
    in = new ByteSource(bytes);
  }

  public static void append(long due, ByteSink body, ByteSink out) {
    out.writeFixedLong(due);
    out.writeFramed(body);
  }

  /** Moves to the next record, if there is one. */
  public boolean next() {
    if (end == in.array().length) {
      return false;
    }
    moveTo(in.array(), end);
    return true;
  }

  public long due() {
    return due;
  }

  /** The current record's body, to be read once. */
  public ByteSource body() {
    return in;
  }

  public void copyTo(ByteSink out) {
    out.write(in.array(), start, end - start);
  }

  /** Copies the current record with another due time. */
  public void copyTo(ByteSink out, long newDue) {
    out.writeFixedLong(newDue);
    out.write(in.array(), start + Long.BYTES, end - start - Long.BYTES);
  }

  /** Copies as much of the current record's body as has not been read. */
  public void copyUnreadTo(ByteSink out) {
    out.write(in.array(), in.position(), end - in.position());
  }

  int start() {
    return start;
  }

  void moveTo(byte[] bytes, int recordStart) {
    in.moveTo(bytes, recordStart);
    start = recordStart;
    due = in.readFixedLong();
    int length = in.readInt();
    end = in.position() + length;
  }
}
