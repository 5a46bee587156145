package dev.mullion.source.history;

import dev.mullion.column.ColumnBatch;
import dev.mullion.row.Row;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.MultiOutputReceiver;

/**
 * Keeps the files' events from before {@code until} and the live input's from then on, and counts
 * the others as filtered. It is a step of its own because Flink leaves a reader's counters out of a
 * job's final ones.
 */
final class Handover extends DoFn<RecordBatch, List<Event<Row>>> {
  /** Sets a file's number apart from every partition's in a position. Savepoints hold it. */
  private static final int FILE = 1 << 30;

  private final String source;
  private final long until;

  Handover(String source, long until) {
    this.source = source;
    this.until = until;
  }

  /** The event of a file, as one of the live source's. */
  static Event<Row> fromFiles(Event<Row> event) {
    Position own = event.position();
    Position marked =
        Position.of(own.partition() | FILE, own.offset()).then(own.suffix()).withNanos(own.nanos());
    return Event.live(event.value(), event.time(), marked);
  }

  static PartOrigins origins(PartOrigins files, PartOrigins live) {
    return (part, offset) ->
        (part & FILE) == 0 ? live.describe(part, offset) : files.describe(part & ~FILE, offset);
  }

  @ProcessElement
  public void process(@Element RecordBatch batch, MultiOutputReceiver out) {
    List<Event<Row>> events = batch.events();
    if (!isAllLive(events)) {
      events = events.stream().filter(this::isOnItsSide).toList();
      Metrics.counter(source, "filtered").inc(batch.events().size() - events.size());
    }
    BatchOutputs.emit(new RecordBatch(events, batch.rejected()), out);
  }

  /** True of nearly every batch after the handover, which then keeps its columns. */
  private boolean isAllLive(List<Event<Row>> events) {
    return events instanceof ColumnBatch columns
        && !columns.isEmpty()
        && !isFromFiles(columns.get(0))
        && IntStream.range(0, columns.size()).allMatch(i -> columns.time(i) >= until);
  }

  private boolean isOnItsSide(Event<Row> event) {
    return isFromFiles(event) == (event.time() < until);
  }

  private static boolean isFromFiles(Event<Row> event) {
    return (event.position().partition() & FILE) != 0;
  }
}
