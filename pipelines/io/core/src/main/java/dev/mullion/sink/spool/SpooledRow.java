package dev.mullion.sink.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.RowEncoding;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A row as it will be written, with what orders it: its partition, then time, then key, then
 * whatever breaks a tie.
 */
public final class SpooledRow implements Comparable<SpooledRow> {
  /** The partition of every row of an output that has none. */
  public static final String UNPARTITIONED = "";

  // The bytes of a key's texts, chosen so that they sort as keys do.
  private static final int NULL = 0;
  private static final int END_OF_TEXT = 1;
  private static final int FIRST_CHARACTER = 2;
  private static final int WIDE_CHARACTER = 0xff;

  final long time;
  final Position position;
  final long revision;

  /** The key, and from {@link #keyLength} on the encoded row. */
  final byte[] bytes;

  final int keyLength;
  private final String partition;
  private final Layout layout;

  SpooledRow(
      String partition,
      long time,
      Position position,
      long revision,
      Layout layout,
      byte[] bytes,
      int keyLength) {
    this.partition = partition;
    this.time = time;
    this.position = position;
    this.revision = revision;
    this.layout = layout;
    this.bytes = bytes;
    this.keyLength = keyLength;
  }

  /** Encodes the event's row, by way of {@code buffer}. */
  public static SpooledRow of(
      Event<Result> event,
      String partition,
      KeyFields keyFields,
      RowEncoding encoding,
      LineBuffer buffer)
      throws IOException {
    Row row = event.value().row();
    buffer.clear();
    writeSortable(keyFields.keyOf(row), buffer);
    int keyLength = buffer.size();
    encoding.write(row, buffer);
    return new SpooledRow(
        partition,
        event.time(),
        event.position(),
        event.value().revision(),
        row.layout(),
        buffer.toByteArray(),
        keyLength);
  }

  private static void writeSortable(Key key, LineBuffer out) {
    for (int field = 0; field < key.size(); field++) {
      String text = key.text(field);
      for (int i = 0; text != null && i < text.length(); i++) {
        char c = text.charAt(i);
        if (c + FIRST_CHARACTER < WIDE_CHARACTER) {
          out.write(c + FIRST_CHARACTER);
        } else {
          out.write(WIDE_CHARACTER);
          out.write(c >> 8);
          out.write(c);
        }
      }
      out.write(text == null ? NULL : END_OF_TEXT);
    }
  }

  public String partition() {
    return partition;
  }

  /** The row's fields. */
  public Layout layout() {
    return layout;
  }

  /** The number of bytes in the encoded row. */
  public int length() {
    return bytes.length - keyLength;
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, keyLength, length());
  }

  /** The encoded row, if that is a line. */
  public String text() {
    return new String(bytes, keyLength, length(), UTF_8);
  }

  public InputStream open() {
    return new ByteArrayInputStream(bytes, keyLength, length());
  }

  @Override
  public int compareTo(SpooledRow other) {
    if (!partition.equals(other.partition)) {
      return partition.compareTo(other.partition);
    }
    if (time != other.time) {
      return Long.compare(time, other.time);
    }
    int order = Arrays.compareUnsigned(bytes, 0, keyLength, other.bytes, 0, other.keyLength);
    order = order != 0 ? order : position.compareTo(other.position);
    order = order != 0 ? order : Long.compare(revision, other.revision);
    return order != 0 ? order : Arrays.compareUnsigned(bytes, other.bytes);
  }
}
