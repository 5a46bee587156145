package dev.mullion.transforms;

import dev.mullion.transforms.WindowResult.Pane;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.History;
import dev.mullion.transforms.store.PartialAggregate;
import dev.mullion.transforms.store.RangeAggregate;
import org.jspecify.annotations.Nullable;

/**
 * One key of {@link CountWindows}. Events are numbered within a run, which lasts until counting
 * starts afresh, and windows are ranges of those numbers. Each event's mark is its time negated, so
 * that a range's highest mark gives its first time.
 */
final class CountWindowMachine<V, A, O> implements KeyMachine<V> {
  private final CountWindows<?, V, A, O> windows;
  private final KeyContext<?, WindowResult<O>> context;
  private final History<V, A, O> history;

  /** The run's first event, which with a window's ordinal names that window for good. */
  private Position runStart = Position.NONE;

  private long counted;
  private long lastTime;

  /** The time of the oldest event that no finished window has reported. */
  private long pendingSince = NEVER;

  private long sinceLastPane;
  private long alarm = NEVER;

  /** For discarding panes, the events since the pending window's last early pane. */
  private @Nullable PartialAggregate<A> sinceShown;

  CountWindowMachine(CountWindows<?, V, A, O> windows, KeyContext<?, WindowResult<O>> context) {
    this.windows = windows;
    this.context = context;
    history = new History<>(windows.aggregator(), context.pages());
  }

  @Override
  public void onEvent(Event<V> event) {
    if (counted == 0) {
      runStart = event.position();
    }
    long sinceEdge =
        Math.min(counted % windows.every(), (counted + windows.size()) % windows.every());
    history.add(Math.max(0, counted - sinceEdge), counted, event, -event.time());
    counted++;
    lastTime = event.time();
    pendingSince = Math.min(pendingSince, lastTime);
    if (sinceShown != null) {
      windows.aggregator().add(sinceShown, event, Aggregator.NO_MARK);
    }
    if (counted % windows.every() == 0) {
      finishWindow(windows.every() == windows.size());
    } else if (windows.panes().isEarlyDue(++sinceLastPane)) {
      onAlarm();
    } else {
      alarm = windows.panes().alarmAfterChange(alarm, context);
    }
  }

  @Override
  public long wakeTime() {
    if (counted == 0) {
      return NEVER;
    }
    Long timeout = windows.timeout();
    return timeout == null || pendingSince == NEVER ? END : pendingSince + timeout;
  }

  @Override
  public void onWake() {
    if (pendingSince == NEVER) {
      startAfresh();
    } else {
      finishWindow(true);
    }
  }

  private void finishWindow(boolean endsRun) {
    WindowResult<O> whole = readPending(Pane.ON_TIME);
    windows.panes().emitLast(asPane(whole), whole, lastTime, pendingPosition(), context);
    pendingSince = NEVER;
    sinceShown = null;
    sinceLastPane = 0;
    alarm = NEVER;
    if (endsRun) {
      startAfresh();
    } else {
      history.forgetBefore(counted + windows.every() - windows.size());
    }
  }

  private void startAfresh() {
    history.clear();
    counted = 0;
  }

  @Override
  public long alarmTime() {
    return alarm;
  }

  @Override
  public void onAlarm() {
    context.emitPane(asPane(readPending(Pane.EARLY)), lastTime, pendingPosition());
    sinceShown = windows.panes().discarding() ? windows.aggregator().empty() : null;
    sinceLastPane = 0;
    alarm = NEVER;
  }

  /** The ordinal, from 1, of the window that the newest event is first reported in. */
  private long pendingOrdinal() {
    return (counted - 1) / windows.every() + 1;
  }

  private Position pendingPosition() {
    return runStart.then(pendingOrdinal());
  }

  private WindowResult<O> readPending(Pane pane) {
    long from = Math.max(0, pendingOrdinal() * windows.every() - windows.size());
    boolean repeats = windows.every() < windows.size() || windows.revises();
    RangeAggregate<O> reading =
        repeats ? history.slide(0, from, counted) : history.read(from, counted);
    return WindowResult.of(-reading.mark(), lastTime, reading.value(), reading.count(), pane);
  }

  private WindowResult<O> asPane(WindowResult<O> whole) {
    return sinceShown == null ? whole : whole.withValue(windows.aggregator().extract(sinceShown));
  }

  @Override
  public void write(ByteSink out) {
    history.write(out);
    out.write(Position.coder(), runStart);
    out.writeLong(counted);
    out.writeLong(lastTime);
    Times.write(pendingSince, out);
    out.writeLong(sinceLastPane);
    Times.write(alarm, out);
    out.writeNullable(sinceShown, partial -> windows.aggregator().write(partial, out));
  }

  @Override
  public void read(ByteSource in) {
    history.read(in);
    runStart = in.read(Position.coder());
    counted = in.readLong();
    lastTime = in.readLong();
    pendingSince = Times.read(in);
    sinceLastPane = in.readLong();
    alarm = Times.read(in);
    sinceShown = in.readNullable(() -> windows.aggregator().read(in));
  }
}
