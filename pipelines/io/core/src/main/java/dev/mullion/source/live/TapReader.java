package dev.mullion.source.live;

import dev.mullion.row.Row;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.transforms.event.Event;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads one share through its {@link Tap}, and keeps the runners' habits away from that. */
final class TapReader extends UnboundedSource.UnboundedReader<RecordBatch> {
  /**
   * Beam's reader on Flink sleeps 50 ms whenever nothing has arrived. For this long after a record
   * it is given empty batches instead, so that a short lull does not delay the records after it.
   */
  private static final long ALERT_MILLIS = 200;

  /**
   * The DirectRunner closes a reader every few bundles and makes another from its mark. A socket
   * would not survive that, so there the tap stays open and waits here for the next reader.
   */
  private static final Map<String, Tap> WAITING = new ConcurrentHashMap<>();

  private final TapSource source;
  private final PipelineOptions options;
  private final @Nullable TapMark restored;
  private final String waitingKey;
  private final WatermarkGauges gauges;
  private @Nullable Tap tap;
  private int callsToSkip;
  private long restoredWatermark = Event.MIN_TIME;
  private long alertUntil;
  private @Nullable RecordBatch current;
  private long currentTimestamp;

  TapReader(TapSource source, PipelineOptions options, @Nullable TapMark restored) {
    this.source = source;
    this.options = options;
    this.restored = restored;
    this.waitingKey = source.key(options) + "/" + source.share();
    this.gauges = new WatermarkGauges(source.name(), source.share());
  }

  @Override
  public boolean start() {
    if (restored != null && restored.ended()) {
      return false;
    }
    tap = WAITING.remove(waitingKey);
    if (tap != null) {
      return advance();
    }
    String saved = restored == null ? null : restored.saved();
    tap = source.open(options, saved);
    if (saved != null) {
      restoredWatermark = tap.watermark();
    }
    // Flink heeds a share's watermark only from its first advance. A worker's shares take turns, so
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
    if (tap == null || tap.watermark() == Tap.ENDED) {
      return false;
    }
    long now = System.currentTimeMillis();
    currentTimestamp = watermarkOf(tap);
    current = tap.next();
    gauges.update(tap, now);
    if (current != null) {
      current = markingOldEvents(current);
      alertUntil = now + ALERT_MILLIS;
    } else if (now < alertUntil) {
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
    if (restoredWatermark == Event.MIN_TIME
        || batch.events().stream().noneMatch(this::isBehindRestored)) {
      return batch;
    }
    return new RecordBatch(
        batch.events().stream()
            .map(event -> isBehindRestored(event) ? event.behindRestored() : event)
            .toList(),
        batch.rejected());
  }

  private boolean isBehindRestored(Event<Row> event) {
    return event.time() < restoredWatermark;
  }

  private static long watermarkOf(Tap open) {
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
    return Instant.ofEpochMilli(tap == null || callsToSkip > 0 ? Event.MIN_TIME : watermarkOf(tap));
  }

  @Override
  public TapMark getCheckpointMark() {
    if (tap != null) {
      return new TapMark(tap.save(), hasEnded(), tap);
    }
    return restored == null ? new TapMark(null, false, null) : restored;
  }

  @Override
  public TapSource getCurrentSource() {
    return source;
  }

  @Override
  public void close() {
    if (tap == null) {
      return;
    }
    if (!hasEnded() && options.getRunner().getSimpleName().equals("DirectRunner")) {
      WAITING.put(waitingKey, tap);
    } else {
      tap.close();
    }
  }

  private boolean hasEnded() {
    return tap == null
        ? restored != null && restored.ended()
        : callsToSkip == 0 && tap.watermark() == Tap.ENDED;
  }
}
