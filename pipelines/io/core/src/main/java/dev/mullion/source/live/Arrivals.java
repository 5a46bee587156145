package dev.mullion.source.live;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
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

/** Records that arrived together. */
public record Arrivals(List<Event<Row>> events, List<Rejected> rejected) {
  /** One to be filled. */
  public Arrivals() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  public boolean isEmpty() {
    return events.isEmpty() && rejected.isEmpty();
  }

  static final class ArrivalsCoder extends AtomicCoder<Arrivals> {
    private static final long serialVersionUID = 1;

    private static final Coder<List<Event<Row>>> EVENTS = EventCoder.batchesOf(RowCoder.of());
    private static final Coder<List<Rejected>> REJECTED = ListCoder.of(Rejected.coder());

    @Override
    public void encode(Arrivals arrivals, OutputStream out) throws IOException {
      EVENTS.encode(arrivals.events, out);
      REJECTED.encode(arrivals.rejected, out);
    }

    @Override
    public Arrivals decode(InputStream in) throws IOException {
      return new Arrivals(EVENTS.decode(in), REJECTED.decode(in));
    }
  }
}
