package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import org.apache.beam.sdk.coders.Coder;

/**
 * The body of a record in a block or an agenda. It starts with all that is needed to judge the
 * record, so that one which only has to wait is never decoded. Savepoints hold this format:
 *
 * <pre>
 * LIVE         kind, key, payload     (its time is the record's due time)
 * STAMPED      kind, time, watermark, key, payload
 * PARTIAL      kind, time, count, key, partial
 * WAKE         kind, key
 * SPECULATIVE  kind, framed PARTIAL records, then each event's partial's number, time and payload
 * </pre>
 *
 * A payload is a position and a value. Times are distances from the due time, or in a speculative
 * batch from the event before, the first from 0. A speculative batch's due time is the end of its
 * first window.
 */
final class Envelope {
  static final int LIVE = 0;
  static final int STAMPED = 1;
  static final int PARTIAL = 2;
  static final int WAKE = 3;

  /**
   * Live events combined in the hope that they are on time. They travel beside their partial
   * aggregates, and are decoded only if they are not: a late report needs the event itself.
   */
  static final int SPECULATIVE = 4;

  int kind;
  long time;
  long watermark;
  long count;

  static <V> void writeEvent(long due, CellId key, Event<V> event, Coder<V> coder, ByteSink out) {
    if (event.watermark() == Event.UNSTAMPED) {
      out.write(LIVE);
    } else {
      writeStampedHead(due, event.time(), event.watermark(), out);
    }
    key.writeFramed(out);
    writePayload(event.position(), event.value(), coder, out);
  }

  /** Writes all of a stamped event's record that comes before its key. */
  static void writeStampedHead(long due, long time, long watermark, ByteSink out) {
    out.write(STAMPED);
    out.writeLong(time - due);
    out.writeLong(watermark - due);
  }

  /** Writes all of a partial aggregate's record that comes before its key. */
  static void writePartialHead(long due, long time, long count, ByteSink out) {
    out.write(PARTIAL);
    out.writeLong(time - due);
    out.writeLong(count);
  }

  static void writeSpeculative(ByteSink partials, ByteSink events, ByteSink out) {
    out.write(SPECULATIVE);
    out.writeFramed(partials);
    out.writeAll(events);
  }

  /** Writes all of a speculative event that comes before its payload. */
  static void writeSpeculativeHead(int partial, long sinceLast, ByteSink out) {
    out.writeLong(partial);
    out.writeLong(sinceLast);
  }

  static void writeWake(CellId key, ByteSink out) {
    out.write(WAKE);
    key.writeFramed(out);
  }

  @SuppressWarnings("ReferenceEquality") // An equal position is merely written in full.
  static <V> void writePayload(Position position, V value, Coder<V> coder, ByteSink out) {
    boolean hasPosition = position != Position.NONE;
    out.writeBoolean(hasPosition);
    if (hasPosition) {
      out.write(Position.coder(), position);
    }
    out.write(coder, value);
  }

  /** Reads up to the key or, in a speculative batch, up to the partial aggregates. */
  void readHead(long due, ByteSource in) {
    kind = in.read();
    time = kind == STAMPED || kind == PARTIAL ? due + in.readLong() : due;
    watermark = kind == STAMPED ? due + in.readLong() : Event.UNSTAMPED;
    count = kind == PARTIAL ? in.readLong() : 1;
  }

  /** Reads what follows an event's key. */
  <V> Event<V> readEvent(ByteSource in, Coder<V> coder) {
    return readPayload(time, in, coder);
  }

  /** Reads what follows the number of a speculative event's partial aggregate. */
  <V> Event<V> readSpeculative(long lastTime, ByteSource in, Coder<V> coder) {
    return readPayload(lastTime + in.readLong(), in, coder);
  }

  private <V> Event<V> readPayload(long eventTime, ByteSource in, Coder<V> coder) {
    Position position = in.readBoolean() ? in.read(Position.coder()) : Position.NONE;
    return new Event<>(in.read(coder), eventTime, position, watermark);
  }
}
