package dev.mullion.transforms;

import dev.mullion.transforms.WindowResult.Pane;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Slice;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.History;
import dev.mullion.transforms.store.RangeAggregate;
import dev.mullion.transforms.window.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One key of {@link TimeWindows}. An event updates one slice, and windows are ranges of slices. */
final class TimeWindowMachine<V, A, O, R> implements KeyMachine<V> {
  // Each reads the history at its own place, and so slides on its own.
  private static final int ON_TIME_SERIES = 0;
  private static final int FINAL_SERIES = 1;
  private static final int EARLY_SERIES = 2;
  private static final int LATE_SERIES = 3;

  private final TimeWindows<?, V, A, O, R> windows;
  private final KeyContext<?, WindowResult<R>> context;
  private final History<V, A, O> history;

  /** The end of the next window to fire. */
  private long nextEnd = NEVER;

  /** With allowed lateness, the end of the next window to become final. */
  private long nextFinalEnd = NEVER;

  /** The ends of the windows, not yet final, whose last pane was a correction. */
  private Set<Long> corrected = Set.of();

  /** With early panes, the events that no pane has reported. */
  private final @Nullable History<V, A, O> unreported;

  private long unreportedCount;
  private long alarm = NEVER;

  TimeWindowMachine(TimeWindows<?, V, A, O, R> windows, KeyContext<?, WindowResult<R>> context) {
    this.windows = windows;
    this.context = context;
    history = new History<>(windows.aggregator(), context.pages());
    unreported = panes().hasEarly() ? new History<>(windows.aggregator(), context.pages()) : null;
  }

  @Override
  public void onEvent(Event<V> event) {
    Slice slice = grid().sliceAt(event.time());
    long watermark = context.watermark();
    boolean corrects = slice.firstEnd() <= watermark && panes().lateness() > 0;
    List<Long> newlyFilled = corrects ? silentWindowsAfter(slice) : List.of();
    history.add(slice.start(), event.time(), event, Aggregator.NO_MARK);
    schedule(slice);
    if (corrects) {
      long last = Math.min(watermark, slice.lastEnd());
      for (long end = firstOpenEnd(slice); end <= last; end = grid().endAfter(end)) {
        correct(end, event);
      }
      newlyFilled.forEach(end -> correct(end, null));
      nextEnd = Math.min(nextEnd, nextWindow(watermark));
    }
    if (unreported != null && slice.lastEnd() > watermark) {
      unreported.add(slice.start(), event.time(), event, Aggregator.NO_MARK);
      alarm = panes().alarmAfterChange(alarm, context);
      if (panes().isEarlyDue(++unreportedCount)) {
        onAlarm();
      }
    }
  }

  @Override
  public void onPartial(long time, ByteSource partial) {
    Slice slice = grid().sliceAt(time);
    history.add(slice.start(), time, windows.aggregator().read(partial));
    schedule(slice);
  }

  private void schedule(Slice slice) {
    long watermark = context.watermark();
    if (slice.firstEnd() > watermark) {
      nextEnd = Math.min(nextEnd, slice.firstEnd());
    } else if (slice.lastEnd() > watermark) {
      nextEnd = Math.min(nextEnd, grid().endAfter(watermark));
    }
    if (panes().lateness() > 0) {
      nextFinalEnd = Math.min(nextFinalEnd, firstOpenEnd(slice));
    }
  }

  /** The end of the slice's first window that is not final. */
  private long firstOpenEnd(Slice slice) {
    long closed = context.watermark() - panes().lateness();
    return slice.firstEnd() > closed ? slice.firstEnd() : grid().endAfter(closed);
  }

  /** The windows that passed without a row, and that an event in {@code slice} would fill. */
  private List<Long> silentWindowsAfter(Slice slice) {
    List<Long> ends = new ArrayList<>();
    long last = Math.min(context.watermark(), slice.lastEnd() + windows.fill());
    for (long end = grid().endAfter(slice.lastEnd()); end <= last; end = grid().endAfter(end)) {
      if (nextWindow(end - 1) != end) {
        ends.add(end);
      }
    }
    return ends;
  }

  private void correct(long end, @Nullable Event<V> cause) {
    RangeAggregate<R> whole = read(history, LATE_SERIES, end);
    R value =
        panes().discarding() && cause != null
            ? windows.reader().ofOne(windows.aggregator(), cause, end)
            : whole.value();
    context.emitPane(result(end, value, whole.count(), Pane.LATE), end - 1, context.keyPosition());
    if (corrected.isEmpty()) {
      corrected = new TreeSet<>();
    }
    corrected.add(end);
  }

  @Override
  public long wakeTime() {
    return nextFinalEnd == NEVER ? nextEnd : Math.min(nextEnd, nextFinalEnd + panes().lateness());
  }

  @Override
  public void onWake() {
    if (nextEnd == wakeTime()) {
      fire(nextEnd);
      nextEnd = nextWindow(nextEnd);
    } else {
      close(nextFinalEnd);
      nextFinalEnd = nextWindow(nextFinalEnd);
    }
    if (wakeTime() == NEVER) {
      history.clear();
      forgetUnreported();
    } else {
      forgetClosed();
    }
  }

  private void fire(long end) {
    RangeAggregate<R> whole = read(history, ON_TIME_SERIES, end);
    WindowResult<R> result = result(end, whole.value(), whole.count(), Pane.ON_TIME);
    WindowResult<R> pane =
        unreported != null && panes().discarding()
            ? result.withValue(read(unreported, ON_TIME_SERIES, end).value())
            : result;
    if (panes().lateness() > 0) {
      context.emitPane(pane, end - 1, context.keyPosition());
    } else {
      panes().emitLast(pane, result, end - 1, context.keyPosition(), context);
    }
  }

  private void close(long end) {
    RangeAggregate<R> whole = read(history, FINAL_SERIES, end);
    Pane last = !corrected.isEmpty() && corrected.remove(end) ? Pane.LATE : Pane.ON_TIME;
    context.emitFinal(
        result(end, whole.value(), whole.count(), last), end - 1, context.keyPosition());
  }

  private void forgetClosed() {
    long watermark = context.watermark();
    // A window that is due at this same watermark may still be waiting for its turn.
    long closed = Math.min(watermark - panes().lateness(), nextFinalEnd - 1);
    long needed = grid().startOf(grid().endAfter(closed));
    // Filling counts from the last event before a window, so one more partial stays.
    long before = windows.fill() > 0 ? history.lastBefore(needed) : History.NONE;
    history.forgetBefore(before == History.NONE ? needed : before);
    if (unreported != null) {
      unreported.forgetBefore(grid().startOf(grid().endAfter(watermark)));
      unreportedCount = unreported.count(Long.MIN_VALUE, Long.MAX_VALUE);
    }
  }

  /** The end of the first window after {@code time} that has a row, or NEVER. */
  private long nextWindow(long time) {
    long next = nextWithEvents(history, time);
    if (windows.fill() > 0) {
      long end = grid().endAfter(time);
      long before = history.lastBefore(grid().startOf(end));
      if (before != History.NONE && end <= grid().sliceAt(before).lastEnd() + windows.fill()) {
        return end;
      }
    }
    return next;
  }

  private long nextWithEvents(History<V, A, O> events, long time) {
    if (time == END) {
      return NEVER;
    }
    long end = grid().endAfter(time);
    long first = events.firstFrom(grid().startOf(end));
    if (first == History.NONE) {
      return NEVER;
    }
    return first < end ? end : grid().endAfter(first);
  }

  @Override
  public long alarmTime() {
    return alarm;
  }

  /** Emits every open window that changed. */
  @Override
  public void onAlarm() {
    if (unreported == null) {
      return;
    }
    for (long end = nextWithEvents(unreported, context.watermark());
        end != NEVER;
        end = nextWithEvents(unreported, end)) {
      RangeAggregate<R> whole = read(history, EARLY_SERIES, end);
      R value = panes().discarding() ? read(unreported, EARLY_SERIES, end).value() : whole.value();
      context.emitPane(
          result(end, value, whole.count(), Pane.EARLY), end - 1, context.keyPosition());
    }
    forgetUnreported();
  }

  private void forgetUnreported() {
    if (unreported != null) {
      unreported.clear();
    }
    unreportedCount = 0;
    alarm = NEVER;
  }

  private RangeAggregate<R> read(History<V, A, O> events, int series, long end) {
    // A window that overlaps none is read once on time, but over and over early or late.
    boolean repeats = grid().overlaps() || series >= EARLY_SERIES;
    return windows.reader().read(events, series, repeats, grid().startOf(end), end);
  }

  private WindowResult<R> result(long end, R value, long count, Pane pane) {
    return end == END
        ? WindowResult.global(value, count, pane)
        : WindowResult.of(grid().startOf(end), end, value, count, pane);
  }

  @Override
  public void write(ByteSink out) {
    history.write(out);
    Times.write(nextEnd, out);
    if (panes().lateness() > 0) {
      Times.write(nextFinalEnd, out);
      out.writeLong(corrected.size());
      corrected.forEach(end -> out.writeLong(end - nextFinalEnd));
    }
    if (unreported != null) {
      unreported.write(out);
      out.writeLong(unreportedCount);
      Times.write(alarm, out);
    }
  }

  @Override
  public void read(ByteSource in) {
    history.read(in);
    nextEnd = Times.read(in);
    if (panes().lateness() > 0) {
      nextFinalEnd = Times.read(in);
      corrected = new TreeSet<>();
      for (int left = in.readInt(); left > 0; left--) {
        corrected.add(nextFinalEnd + in.readLong());
      }
    }
    if (unreported != null) {
      unreported.read(in);
      unreportedCount = in.readLong();
      alarm = Times.read(in);
    }
  }

  private Grid grid() {
    return windows.grid();
  }

  private Panes panes() {
    return windows.panes();
  }
}
