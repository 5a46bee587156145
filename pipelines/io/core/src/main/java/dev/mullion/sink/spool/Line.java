package dev.mullion.sink.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.LineFormat;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.Arrays;

/** A row as it will be written, with what orders it: time, then key, then whatever breaks a tie. */
public final class Line implements Comparable<Line> {
  final long time;
  final Key key;
  final Position position;
  final long revision;
  private final Layout layout;
  private final byte[] text;

  Line(long time, Key key, Position position, long revision, Layout layout, byte[] text) {
    this.time = time;
    this.key = key;
    this.position = position;
    this.revision = revision;
    this.layout = layout;
    this.text = text;
  }

  public static Line of(Event<Result> event, KeyFields keyFields, LineFormat format) {
    Row row = event.value().row();
    return new Line(
        event.time(),
        keyFields.keyOf(row),
        event.position(),
        event.value().revision(),
        row.layout(),
        format.line(row).getBytes(UTF_8));
  }

  /** The row's fields. */
  public Layout layout() {
    return layout;
  }

  /** The line in UTF-8, without its end. The array is shared. */
  public byte[] text() {
    return text;
  }

  @Override
  public int compareTo(Line other) {
    int order = Long.compare(time, other.time);
    order = order != 0 ? order : key.compareTo(other.key);
    order = order != 0 ? order : position.compareTo(other.position);
    order = order != 0 ? order : Long.compare(revision, other.revision);
    return order != 0 ? order : Arrays.compareUnsigned(text, other.text);
  }
}
