package dev.mullion.report;

import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;

/**
 * Shows a stream to a {@link Gatherer} in the launching process. A runner copies its functions, so
 * the tap finds the gatherer by id; that works only where the workers share this process.
 */
final class Tap extends DoFn<List<Event<Row>>, Void> implements AutoCloseable {
  private static final Map<UUID, Gatherer> OPEN = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();

  private Tap() {}

  static Tap on(EventStream<Row> stream, String name, Gatherer gatherer) {
    var tap = new Tap();
    OPEN.put(tap.id, gatherer);
    stream.batches().apply(name, ParDo.of(tap));
    return tap;
  }

  @ProcessElement
  public void process(@Element List<Event<Row>> batch) {
    Gatherer gatherer = OPEN.get(id);
    if (gatherer != null) {
      gatherer.add(batch);
    }
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }
}
