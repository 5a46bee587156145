package dev.mullion.source.read;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.transforms.engine.ManyEvents;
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

/** What became of some consecutive records of a source: one Beam element's worth. */
public record RecordBatch(List<Event<Row>> events, List<Rejected> rejected) implements ManyEvents {
  public static final Coder<RecordBatch> CODER = new BatchCoder();

  /** One to be filled. */
  public RecordBatch() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  public boolean isEmpty() {
    return events.isEmpty() && rejected.isEmpty();
  }

  /** Savepoints hold this class's name, though never a batch. */
  public static class BatchCoder extends AtomicCoder<RecordBatch> {
    private static final long serialVersionUID = 1;

    private static final Coder<List<Event<Row>>> EVENTS = EventCoder.batchesOf(RowCoder.of());
    private static final Coder<List<Rejected>> REJECTED = ListCoder.of(Rejected.coder());

    @Override
    public void encode(RecordBatch batch, OutputStream out) throws IOException {
      EVENTS.encode(batch.events, out);
      REJECTED.encode(batch.rejected, out);
    }

    @Override
    public RecordBatch decode(InputStream in) throws IOException {
      return new RecordBatch(EVENTS.decode(in), REJECTED.decode(in));
    }
  }
}
