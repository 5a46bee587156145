package dev.mullion.source.sequence;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.ListCoder;

/** What became of some consecutive records: one Beam element's worth. */
public record Chunk(List<Event<Row>> events, List<Rejected> rejected) {
  public static final Coder<Chunk> CODER = new ChunkCoder();

  private static final int MAX_RECORDS = 4_096;
  private static final int MAX_BYTES = 2 << 20;

  /** Waits for one record, and adds those that are ready after it. Empty only at the end. */
  static Chunk read(
      Sequence.Cursor cursor, SourceContext source, PartOrigins origins, boolean fingerprinted) {
    Chunk chunk = new Chunk(new ArrayList<>(), new ArrayList<>());
    int bytes = 0;
    for (int count = 0; count < MAX_RECORDS && bytes < MAX_BYTES; count++) {
      Outcome outcome = count == 0 || cursor.isReady() ? cursor.next() : null;
      if (outcome instanceof Accepted record) {
        chunk.events.add(
            Event.onTime(
                record.row(),
                record.time(),
                record.ordered(cursor.position(source, fingerprinted))));
      } else if (outcome instanceof Refused record) {
        String origin = origins.describe(cursor.part(), cursor.line());
        String id = fingerprinted ? Fingerprint.id(cursor.hash(), cursor.line()) : origin;
        chunk.rejected.add(record.at(origin, new Identity(origin, id).pack()));
      } else {
        break;
      }
      bytes += cursor.size();
    }
    return chunk;
  }

  boolean isEmpty() {
    return events.isEmpty() && rejected.isEmpty();
  }

  private static final class ChunkCoder extends AtomicCoder<Chunk> {
    private static final long serialVersionUID = 1;

    private static final Coder<List<Event<Row>>> EVENTS = EventCoder.batchesOf(RowCoder.of());
    private static final Coder<List<Rejected>> REJECTED = ListCoder.of(Rejected.coder());

    @Override
    public void encode(Chunk chunk, OutputStream out) throws IOException {
      EVENTS.encode(chunk.events, out);
      REJECTED.encode(chunk.rejected, out);
    }

    @Override
    public Chunk decode(InputStream in) throws IOException {
      return new Chunk(EVENTS.decode(in), REJECTED.decode(in));
    }
  }
}
