package dev.mullion.embed;

import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.SourceContext;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeField;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.schema.ElementFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Gathers a bundle's elements into batches of a job's rows. */
final class ElementsToEventsFn<T> extends DoFn<T, List<Event<Row>>> {
  static final TupleTag<List<Event<Row>>> EVENTS = new TupleTag<>("events");
  static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private static final int BATCH_EVENTS = 2_048;

  // Elements have no position, so each process numbers its own in the order of their arrival.
  private static final int PROCESS = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
  private static final AtomicLong NEXT_OFFSET = new AtomicLong();

  private final ElementFields<T> fields;
  private final Layout layout;
  private final @Nullable TimeField time;
  private final DeclaredFields declared;
  private final SourceContext source;
  private final boolean isBatch;

  @SuppressWarnings("NullAway.Init") // Beam starts a bundle first.
  private transient List<Event<Row>> batch;

  private transient long firstOffset;
  private transient long earliest;

  ElementsToEventsFn(
      ElementFields<T> fields,
      @Nullable TimeField time,
      DeclaredFields declared,
      SourceContext source,
      boolean isBatch) {
    this.fields = fields;
    this.layout = Layout.of(fields.schema().getFieldNames());
    this.time = time;
    this.declared = declared;
    this.source = source;
    this.isBatch = isBatch;
  }

  @StartBundle
  public void startBatch() {
    batch = new ArrayList<>();
    firstOffset = NEXT_OFFSET.getAndAdd(BATCH_EVENTS);
    earliest = isBatch ? Event.MIN_TIME : Event.MAX_TIME;
  }

  @ProcessElement
  public void process(ProcessContext context) {
    T element = context.element();
    long timestamp = context.timestamp().getMillis();
    try {
      batch.add(eventOf(element, timestamp));
      earliest = Math.min(earliest, timestamp);
    } catch (BadTimeException e) {
      context.output(REJECTED, rejection(Rejected.Reason.BAD_TIME, e, element));
    } catch (BadValueException e) {
      context.output(REJECTED, rejection(Rejected.Reason.BAD_VALUE, e, element));
    }
    if (batch.size() == BATCH_EVENTS) {
      context.outputWithTimestamp(batch, Instant.ofEpochMilli(earliest));
      startBatch();
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    if (!batch.isEmpty()) {
      context.output(batch, Instant.ofEpochMilli(earliest), GlobalWindow.INSTANCE);
    }
  }

  private Event<Row> eventOf(T element, long timestamp) throws BadTimeException {
    @Nullable Object[] values = new Object[layout.size()];
    Arrays.setAll(values, i -> valueOf(element, i));
    var record = RecordDecoder.accept(Row.of(layout, values), time, declared);
    Position position =
        record.ordered(Position.of(source.partition(PROCESS), firstOffset + batch.size()));
    long eventTime = time == null ? Times.clamp(timestamp) : record.time();
    return isBatch
        ? Event.onTime(record.row(), eventTime, position)
        : Event.live(record.row(), eventTime, position);
  }

  private @Nullable Object valueOf(T element, int index) {
    return BeamValues.toJob(
        fields.get(element, index), fields.schema().getField(index).getType(), layout.name(index));
  }

  private Rejected rejection(Rejected.Reason reason, Exception cause, T element) {
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = valueOf(element, i);
      } catch (BadValueException unfit) {
        values[i] = String.valueOf(fields.get(element, i));
      }
    }
    return new Rejected(
        reason,
        String.valueOf(cause.getMessage()),
        source.name(),
        Json.text(Row.of(layout, values), source.zone()));
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }
}
