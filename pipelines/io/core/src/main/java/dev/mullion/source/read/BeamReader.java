package dev.mullion.source.read;

import dev.mullion.column.ColumnBatch;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.NoSuchElementException;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split through its {@link SplitReader}, and keeps the runners' habits away from that.
 */
final class BeamReader extends UnboundedSource.UnboundedReader<RecordBatch> {
  /**
   * Beam's reader on Flink sleeps 50 ms whenever nothing has arrived. For this long after a record
   * it is given empty batches instead, so that a short lull does not delay the records after it.
   */
  private static final long ALERT_MILLIS = 200;

  private final SourceSplit source;
  private final PipelineOptions options;
  private final @Nullable SplitMark restored;

  private final WatermarkGauges gauges;
  private @Nullable SplitReader reader;
  private int callsToSkip;
  private long restoredWatermark = Event.MIN_TIME;
  private long alertUntil;
  private @Nullable RecordBatch current;
  private long currentTimestamp;
  private boolean closed;

  BeamReader(SourceSplit source, PipelineOptions options, @Nullable SplitMark restored) {
    this.source = source;
    this.options = options;
    this.restored = restored;

    this.gauges = new WatermarkGauges(source.name(), source.number());
  }

  @Override
  public boolean start() {
    if (restored != null && restored.ended()) {
      return false;
    }
    reader = source.unpark();
    if (reader != null) {
      return advance();
    }
    String saved = restored == null ? null : restored.saved();
    reader = source.open(options, saved);
    if (saved != null) {
      restoredWatermark = reader.watermark();
    }
    // Flink heeds a split's watermark only from its first advance. A worker's splits take turns, so
    // by this one's second all are heeded, and none can make another's backlog late.
    callsToSkip = 2;
    return false;
  }

  @Override
  public boolean advance() {
    current = null;
    if (callsToSkip > 0) {
      callsToSkip--;
      return false;
    }
    if (reader == null || reader.watermark() == SplitReader.ENDED) {
      return false;
    }
    long now = System.currentTimeMillis();
    currentTimestamp = watermarkOf(reader);
    current = reader.next();
    gauges.update(reader, now);
    if (current != null) {
      current = markingOldEvents(current);
      alertUntil = now + ALERT_MILLIS;
    } else if (now < alertUntil && reader.waitsFor() != SplitReader.Wait.OTHER_READERS) {
      current = new RecordBatch();
    }
    return current != null;
  }

  /**
   * After a restore Flink's watermarks begin again at the start of time, and records may reach a
   * step before the restored one does. Only those behind it could be late by it, and they are
   * marked.
   */
  private RecordBatch markingOldEvents(RecordBatch batch) {
    if (restoredWatermark == Event.MIN_TIME) {
      return batch;
    }
    if (batch.events() instanceof ColumnBatch columns) {
      for (int i = 0; i < columns.size(); i++) {
        if (columns.time(i) < restoredWatermark && isBehindRestored(columns.get(i))) {
          columns.setWatermark(i, Event.BEHIND_RESTORED);
        }
      }
      return batch;
    }
    return new RecordBatch(
        batch.events().stream()
            .map(event -> isBehindRestored(event) ? event.behindRestored() : event)
            .toList(),
        batch.rejected());
  }

  private boolean isBehindRestored(Event<Row> event) {
    // A replay's events carry the watermarks that judge them.
    return event.watermark() == Event.UNSTAMPED && event.time() < restoredWatermark;
  }

  private static long watermarkOf(SplitReader open) {
    return Math.max(Event.OPEN_WATERMARK, open.watermark());
  }

  @Override
  public RecordBatch getCurrent() {
    if (current == null) {
      throw new NoSuchElementException();
    }
    return current;
  }

  /** The watermark before the batch, so that the batch is never behind the runner's. */
  @Override
  public Instant getCurrentTimestamp() {
    return Instant.ofEpochMilli(currentTimestamp);
  }

  @Override
  public Instant getWatermark() {
    if (hasEnded()) {
      return BoundedWindow.TIMESTAMP_MAX_VALUE;
    }
    return Instant.ofEpochMilli(
        reader == null || callsToSkip > 0 ? Event.MIN_TIME : watermarkOf(reader));
  }

  @Override
  public SplitMark getCheckpointMark() {
    if (reader != null) {
      return new SplitMark(reader.save(), hasEnded(), reader);
    }
    return restored == null ? new SplitMark(null, false, null) : restored;
  }

  @Override
  public SourceSplit getCurrentSource() {
    return source;
  }

  @Override
  public void close() {
    if (reader == null || closed) {
      return;
    }
    closed = true;
    if (!hasEnded() && options.getRunner().getSimpleName().equals("DirectRunner")) {
      source.park(reader);
    } else {
      reader.close();
    }
  }

  private boolean hasEnded() {
    return reader == null
        ? restored != null && restored.ended()
        : callsToSkip == 0 && reader.watermark() == SplitReader.ENDED;
  }
}
