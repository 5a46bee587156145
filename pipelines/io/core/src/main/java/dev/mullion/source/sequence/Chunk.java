package dev.mullion.source.sequence;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.ListCoder;

/** What became of some consecutive records: one Beam element's worth. */
public record Chunk(List<Event<Row>> events, List<Rejected> rejected) {
  public static final Coder<Chunk> CODER = new ChunkCoder();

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
