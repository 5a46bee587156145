package dev.mullion.source.sequence;

import dev.mullion.column.ColumnBatch;
import dev.mullion.row.Row;
import dev.mullion.time.Disorder;
import dev.mullion.time.Upcoming;
import dev.mullion.time.WatermarkTracker;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Keeps a stream's watermark, and gives each event its arrival time or the watermark it saw. */
final class Stamper {
  /** The arrival clock is a stream of times that are all trusted, with nothing to wait for. */
  private static final Disorder IN_ORDER = new Disorder(0, Disorder.ANY_JUMP);

  private final ReadMode reading;
  private final Disorder disorder;
  private final WatermarkTracker tracker;

  Stamper(ReadMode reading, WatermarkTracker.State state) {
    this.reading = reading;
    this.disorder = Objects.requireNonNullElse(reading.disorder(), IN_ORDER);
    this.tracker = new WatermarkTracker(disorder, state);
  }

  /** No later event sees a lower one. */
  long watermark() {
    if (reading.onArrivalClock()) {
      tracker.observe(System.currentTimeMillis());
    }
    return Math.max(Event.OPEN_WATERMARK, tracker.watermark());
  }

  /** Whether the watermarks that these events see depend on the events after them. */
  boolean needsMore(List<Event<Row>> events) {
    if (reading.kind() != Timing.Kind.REPLAY) {
      return false;
    }
    WatermarkTracker trial = new WatermarkTracker(disorder, tracker.state());
    timesOf(events).forEach(trial::observe);
    return trial.hasLookedAhead();
  }

  /** Stamps {@code events}, given the {@code following} ones if it {@link #needsMore}. */
  List<Event<Row>> stamp(List<Event<Row>> events, LongStream following) {
    if (reading.kind() == Timing.Kind.BATCH) {
      return events;
    }
    Upcoming next = new Upcoming();
    timesOf(events).forEach(next::add);
    following.limit(Upcoming.NEEDED).forEach(next::add);
    if (reading.kind() == Timing.Kind.REPLAY && events instanceof ColumnBatch columns) {
      for (int i = 0; i < columns.size(); i++) {
        columns.setWatermark(i, seenAt(next.take(), next));
      }
      return columns;
    }
    // The watermark, unlike the wall clock, never steps back.
    long now = reading.onArrivalClock() ? watermark() : System.currentTimeMillis();
    List<Event<Row>> stamped = new ArrayList<>(events.size());
    for (Event<Row> event : events) {
      stamped.add(stamp(event, next.take(), next, now));
    }
    return stamped;
  }

  /** Makes no rows. */
  static LongStream timesOf(List<Event<Row>> events) {
    return events instanceof ColumnBatch columns
        ? IntStream.range(0, columns.size()).mapToLong(columns::time)
        : events.stream().mapToLong(Event::time);
  }

  private long seenAt(long time, Upcoming next) {
    return Math.max(Event.OPEN_WATERMARK, tracker.observe(time, next));
  }

  WatermarkTracker.State state() {
    return tracker.state();
  }

  private Event<Row> stamp(Event<Row> event, long time, Upcoming next, long now) {
    if (reading.onArrivalClock()) {
      return Event.live(event.value(), now, event.position());
    }
    if (reading.kind() == Timing.Kind.REPLAY) {
      return new Event<>(event.value(), time, event.position(), seenAt(time, next));
    }
    tracker.observeLive(time, now, next);
    return Event.live(event.value(), time, event.position());
  }
}
