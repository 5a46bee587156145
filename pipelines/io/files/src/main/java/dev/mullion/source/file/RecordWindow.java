package dev.mullion.source.file;

import dev.mullion.format.ByteSearch;
import dev.mullion.format.RecordText;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A window on a stream of UTF-8 that holds one record at a time, and knows its offset and line. A
 * {@link Framer} says where each record ends. Places ({@code at}) count from the record's start.
 *
 * <p>Records are cut as bytes, before anything is decoded, because splitting a file and resuming it
 * need byte offsets, which no parser of characters gives.
 */
final class RecordWindow implements Closeable {
  static final int EOF = -1;

  private static final int FIRST_CAPACITY = 1 << 17;

  /** A record at the limit, with room to look at its line end. */
  private static final int MAX_CAPACITY = RecordText.MAX_BYTES + 2;

  private static final int MOST_HELD = 1 << 20;
  private static final long NOT_HELD = -1;

  /** The record being framed has passed the limit. */
  static final class TooLongException extends IOException {
    private static final long serialVersionUID = 1;

    TooLongException() {
      super(
          RecordText.TOO_LONG
              + "; look for a missing line break or closing quote or, if the events are inside one JSON document, set records");
    }
  }

  private final InputStream in;
  private byte[] bytes = new byte[FIRST_CAPACITY];
  private int filled;
  private boolean drained;
  private long offsetOfBytes;

  private int start;
  private int length;
  private int next;
  private long line = 1;
  private long nextLine = 1;

  /** The byte before the first of {@link #bytes}. */
  private int byteDropped = EOF;

  private long heldOffset = NOT_HELD;
  private long heldLine;

  RecordWindow(InputStream in) {
    this.in = in;
  }

  /** Moves past the record that has ended, and says whether any byte follows. */
  boolean begin() throws IOException {
    start = next;
    length = 0;
    line = nextLine;
    return peek(0) != EOF;
  }

  /** The byte at {@code at}, from 0 to 255, or {@link #EOF}. */
  int peek(int at) throws IOException {
    while (start + at >= filled) {
      if (!fill()) {
        return EOF;
      }
    }
    return bytes[start + at] & 0xff;
  }

  /** As {@link #peek}, but {@link #EOF} also for a byte that would have to be waited for. */
  int peekIfRead(int at) {
    return start + at < filled ? bytes[start + at] & 0xff : EOF;
  }

  /** The byte before the record, or {@link #EOF}. */
  int byteBefore() {
    return start > 0 ? bytes[start - 1] & 0xff : byteDropped;
  }

  /** Up to {@code most} of the bytes that have been read, from the record's start. */
  byte[] head(int most) {
    return Arrays.copyOfRange(bytes, start, Math.min(filled, start + most));
  }

  boolean startsWith(String ascii) throws IOException {
    for (int at = 0; at < ascii.length(); at++) {
      if (peek(at) != ascii.charAt(at)) {
        return false;
      }
    }
    return true;
  }

  /** The first place from {@code at} of a line break or {@code also}, or else of the end. */
  int findBreakOr(char also, int at) throws IOException {
    int from = at;
    while (true) {
      int found = indexOfBreakOr(also, start + from);
      from = found - start;
      if (found < filled || !fill()) {
        return from;
      }
    }
  }

  /** Whether the byte at {@code at} ends a line, as the CR of a CRLF does not. */
  boolean endsLine(int at) throws IOException {
    int c = peek(at);
    return c == '\n' || (c == '\r' && peek(at + 1) != '\n');
  }

  /** Ends the record at {@code at}; it holds {@code breaks} line breaks. */
  void end(int at, int breaks) throws IOException {
    if (at > RecordText.MAX_BYTES) {
      throw new TooLongException();
    }
    length = at;
    next = start + at;
    nextLine = line + breaks;
  }

  /** As {@link #end}, where a line break or the end of input is at {@code at}. */
  void endWithLine(int at, int breaks) throws IOException {
    int ending = peek(at) == EOF ? 0 : endsLine(at) ? 1 : 2;
    end(at, breaks + 1);
    next += ending;
  }

  /** Makes the next record begin where this one did. */
  void rewind() {
    next = start;
    nextLine = line;
  }

  /** Keeps the bytes from the next record on, so that a reader can look ahead and come back. */
  void hold() {
    heldOffset = nextOffset();
    heldLine = nextLine;
  }

  boolean mayHoldMore() {
    return nextOffset() - heldOffset < MOST_HELD;
  }

  void returnToHeld() throws IOException {
    skipTo(heldOffset, heldLine);
    release();
  }

  void release() {
    heldOffset = NOT_HELD;
  }

  /** Makes the next record begin at a later {@code offset}, which is on {@code newLine}. */
  void skipTo(long offset, long newLine) throws IOException {
    long beyond = offset - (offsetOfBytes + filled);
    if (beyond > 0) {
      // A file lets a reader skip past its end, so the last byte is read to prove it is there.
      in.skipNBytes(beyond - 1);
      byteDropped = in.read();
      if (byteDropped == EOF) {
        throw new IOException("the file has become shorter since the job began to read it");
      }
      offsetOfBytes = offset;
      filled = 0;
    }
    start = next = (int) (offset - offsetOfBytes);
    line = nextLine = newLine;
  }

  /** Whether a whole line after this record has been read already. */
  boolean holdsNextLine() {
    int text = next;
    while (text < filled && (bytes[text] == '\n' || bytes[text] == '\r')) {
      text++;
    }
    return indexOfBreakOr('\n', text) < filled;
  }

  /** The array that holds the record, from {@link #start}, until the next one begins. */
  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int length() {
    return length;
  }

  long line() {
    return line;
  }

  long offset() {
    return offsetOfBytes + start;
  }

  long nextOffset() {
    return offsetOfBytes + next;
  }

  long nextLine() {
    return nextLine;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private int indexOfBreakOr(char also, int from) {
    return ByteSearch.breakOr(also, bytes, from, filled);
  }

  private boolean fill() throws IOException {
    if (drained) {
      return false;
    }
    if (filled == bytes.length) {
      makeRoom();
    }
    int count = in.read(bytes, filled, bytes.length - filled);
    drained = count == EOF;
    filled += Math.max(0, count);
    return !drained;
  }

  private void makeRoom() throws TooLongException {
    int unused = heldOffset == NOT_HELD ? start : (int) Math.min(start, heldOffset - offsetOfBytes);
    if (unused > 0) {
      byteDropped = bytes[unused - 1] & 0xff;
      System.arraycopy(bytes, unused, bytes, 0, filled - unused);
      offsetOfBytes += unused;
      filled -= unused;
      next -= unused;
      start -= unused;
    } else if (bytes.length < start + MAX_CAPACITY) {
      bytes = Arrays.copyOf(bytes, Math.min(2 * bytes.length, start + MAX_CAPACITY));
    } else {
      throw new TooLongException();
    }
  }
}
