package dev.mullion.aggregate;

import dev.mullion.row.Json;
import dev.mullion.row.ValueCoder;
import dev.mullion.row.Wire;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.util.VarInt;

/** A value and its place in event order. */
record Placed(Object value, long time, Position position) implements Comparable<Placed> {
  static Placed of(Object value, Event<?> event) {
    return new Placed(value, event.time(), event.position());
  }

  static Placed decode(InputStream in) throws IOException {
    Object value = Objects.requireNonNull(ValueCoder.of().decode(in));
    return new Placed(value, Wire.readSigned(in), Position.coder().decode(in));
  }

  void encode(OutputStream out) throws IOException {
    ValueCoder.of().encode(value, out);
    Wire.writeSigned(time, out);
    Position.coder().encode(position, out);
  }

  static void encodeAll(List<Placed> items, OutputStream out) throws IOException {
    VarInt.encode(items.size(), out);
    for (Placed item : items) {
      item.encode(out);
    }
  }

  static void decodeAll(InputStream in, List<Placed> items) throws IOException {
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      items.add(decode(in));
    }
  }

  /** Should two events share a place, their values decide, so that arrival order never does. */
  @Override
  public int compareTo(Placed other) {
    int order = Long.compare(time, other.time);
    if (order == 0) {
      order = position.compareTo(other.position);
    }
    if (order == 0 && !value.equals(other.value)) {
      order = Json.text(value, ZoneOffset.UTC).compareTo(Json.text(other.value, ZoneOffset.UTC));
    }
    return order;
  }
}
