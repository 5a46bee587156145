package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.util.VarInt;

/** A value and its place in event order. */
record Placed(Object value, long time, Position position) {
  static Placed of(Object value, Event<?> event) {
    return new Placed(value, event.time(), event.position());
  }

  static Placed decode(ValueKind kind, InputStream in) throws IOException {
    Object value = Objects.requireNonNull(kind.decode(in));
    return new Placed(value, Wire.readSigned(in), Position.coder().decode(in));
  }

  void encode(ValueKind kind, OutputStream out) throws IOException {
    kind.encode(value, out);
    Wire.writeSigned(time, out);
    Position.coder().encode(position, out);
  }

  static void encodeAll(ValueKind kind, List<Placed> items, OutputStream out) throws IOException {
    VarInt.encode(items.size(), out);
    for (Placed item : items) {
      item.encode(kind, out);
    }
  }

  static void decodeAll(ValueKind kind, InputStream in, List<Placed> items) throws IOException {
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      items.add(decode(kind, in));
    }
  }

  /** Should two events share a place, their values decide, so that arrival order never does. */
  int compareTo(Placed other, ValueKind kind) {
    int order = Long.compare(time, other.time);
    if (order == 0) {
      order = position.compareTo(other.position);
    }
    return order != 0 || value.equals(other.value) ? order : kind.compare(value, other.value);
  }
}
