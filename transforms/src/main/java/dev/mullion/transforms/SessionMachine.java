package dev.mullion.transforms;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.WindowResult.Pane;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.History;
import dev.mullion.transforms.store.RangeAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One key of {@link Sessions}. Sessions are only bounds over one history, so merging them moves no
 * aggregate and can count nothing twice.
 */
final class SessionMachine<V, A, O> implements KeyMachine<V> {
  private final Sessions<?, V, A, O> windows;
  private final KeyContext<?, WindowResult<O>> context;
  private final History<V, A, O> history;
  private final Retractions<O> retractions;

  /** In order, and never overlapping. */
  private final List<Session<A, O>> sessions = new ArrayList<>(1);

  /** Every session that ends by this has had its on-time pane, or a late one. */
  private long firedThrough = Long.MIN_VALUE;

  private long alarm = NEVER;

  SessionMachine(Sessions<?, V, A, O> windows, KeyContext<?, WindowResult<O>> context) {
    this.windows = windows;
    this.context = context;
    history = new History<>(windows.aggregator(), context.pages());
    retractions = new Retractions<>(context, windows.canRecut());
  }

  @Override
  public void onEvent(Event<V> event) {
    long time = event.time();
    long reach = time + windows.gap().after(event.value());
    int index = countWhile(session -> session.end <= time);
    if (index == sessions.size() || time < sessions.get(index).start) {
      sessions.add(index, new Session<>(time, time));
    }
    Session<A, O> session = sessions.get(index);
    if (windows.canRecut()) {
      history.add(time, time, event, reach);
    } else {
      history.add(session.start, time, event, Aggregator.NO_MARK);
    }
    extend(session, windows.endOf(session.start, reach));
    if (!panes().revises()) {
      return;
    }
    session.unreportedCount++;
    if (session.shown != null && panes().discarding()) {
      if (session.sinceShown == null) {
        session.sinceShown = windows.aggregator().empty();
      }
      windows.aggregator().add(session.sinceShown, event, Aggregator.NO_MARK);
    }
    int changedUntil = windows.canRecut() ? recut(index) : absorbFollowing(index);
    firedThrough = context.watermark();
    sessions.subList(index, changedUntil).forEach(this::reportChange);
  }

  private void extend(Session<A, O> session, long end) {
    if (end > session.end) {
      withdraw(session);
      session.end = end;
    }
  }

  /** Notes that the session's bounds are about to change. */
  private void withdraw(Session<A, O> session) {
    if (session.shown != null) {
      retractions.add(session.shown);
      session.shown = null;
      session.sinceShown = null;
    }
  }

  private boolean reachesNext(int index) {
    return index + 1 < sessions.size() && sessions.get(index + 1).start < sessions.get(index).end;
  }

  /** Returns the index after the last session that changed. */
  private int absorbFollowing(int index) {
    Session<A, O> session = sessions.get(index);
    while (reachesNext(index)) {
      Session<A, O> absorbed = sessions.remove(index + 1);
      withdraw(absorbed);
      session.unreportedCount += absorbed.unreportedCount;
      extend(session, absorbed.end);
    }
    return index + 1;
  }

  /** Cuts sessions anew from the events' own times; returns as {@link #absorbFollowing} does. */
  private int recut(int index) {
    if (!reachesNext(index)) {
      return index + 1;
    }
    List<Session<A, O>> cut = new ArrayList<>();
    history.visitMarksFrom(
        sessions.get(index).start,
        (time, reach) -> {
          if (cut.isEmpty() || time >= cut.get(cut.size() - 1).end) {
            cut.add(new Session<>(time, time));
          }
          Session<A, O> last = cut.get(cut.size() - 1);
          last.end = Math.max(last.end, windows.endOf(last.start, reach));
          last.unreportedCount = 1;
        });
    // Once a new session starts where an old one did, all the rest are as they were.
    int oldUntil = sessions.size();
    while (cut.size() > 1
        && oldUntil > index + 1
        && cut.get(cut.size() - 1).start == sessions.get(oldUntil - 1).start) {
      cut.remove(cut.size() - 1);
      oldUntil--;
    }
    List<Session<A, O>> replaced = sessions.subList(index, oldUntil);
    cut.get(0).unreportedCount = replaced.stream().mapToLong(old -> old.unreportedCount).sum();
    replaced.forEach(this::withdraw);
    replaced.clear();
    sessions.addAll(index, cut);
    return index + cut.size();
  }

  private void reportChange(Session<A, O> session) {
    if (session.end <= context.watermark()) {
      show(session, Pane.LATE);
    } else if (panes().isEarlyDue(session.unreportedCount)) {
      show(session, Pane.EARLY);
    } else {
      alarm = panes().alarmAfterChange(alarm, context);
    }
  }

  private void show(Session<A, O> session, Pane pane) {
    RangeAggregate<O> reading = history.slide(0, session.start, session.end);
    WindowResult<O> whole = retractions.replaceWith(result(session, reading, pane));
    if (session.shown != null) {
      whole = whole.outranking(session.shown);
    }
    WindowResult<O> emitted = whole;
    if (session.shown != null && panes().discarding()) {
      Aggregator<V, A, O> aggregator = windows.aggregator();
      emitted =
          whole.withValue(
              aggregator.extract(
                  session.sinceShown == null ? aggregator.empty() : session.sinceShown));
    }
    context.emitPane(emitted, session.end - 1, context.keyPosition());
    session.shown = whole;
    session.sinceShown = null;
    session.unreportedCount = 0;
  }

  @Override
  public long wakeTime() {
    return sessions.isEmpty()
        ? NEVER
        : Math.min(nextEnd(), sessions.get(0).end + panes().lateness());
  }

  private long nextEnd() {
    int fired = firedCount();
    return fired == sessions.size() ? NEVER : sessions.get(fired).end;
  }

  private int firedCount() {
    return countWhile(session -> session.end <= firedThrough);
  }

  @Override
  public void onWake() {
    if (panes().revises() && nextEnd() <= context.watermark()) {
      Session<A, O> session = sessions.get(firedCount());
      show(session, Pane.ON_TIME);
      firedThrough = session.end;
      return;
    }
    Session<A, O> closed = sessions.remove(0);
    WindowResult<O> result =
        panes().revises()
            ? requireNonNull(closed.shown)
            : result(closed, history.read(closed.start, closed.end), Pane.ON_TIME);
    context.emitFinal(result, closed.end - 1, context.keyPosition());
    retractions.forgetEndingBy(closed.end);
    if (sessions.isEmpty()) {
      history.clear();
    } else {
      history.forgetBefore(closed.end);
    }
  }

  @Override
  public long alarmTime() {
    return alarm;
  }

  @Override
  public void onAlarm() {
    alarm = NEVER;
    for (Session<A, O> session : sessions) {
      if (session.unreportedCount > 0) {
        show(session, Pane.EARLY);
      }
    }
  }

  /** How many sessions pass a test that, once failed, fails for all later ones. */
  private int countWhile(Predicate<Session<A, O>> test) {
    int low = 0;
    int high = sessions.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(sessions.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private WindowResult<O> result(Session<A, O> session, RangeAggregate<O> reading, Pane pane) {
    return WindowResult.of(session.start, session.end, reading.value(), reading.count(), pane);
  }

  @Override
  public void write(ByteSink out) {
    history.write(out);
    out.writeLong(sessions.size());
    for (Session<A, O> session : sessions) {
      out.writeLong(session.start);
      out.writeLong(session.end - session.start);
      if (panes().revises()) {
        out.writeLong(session.unreportedCount);
        out.writeNullable(session.shown, shown -> out.write(windows.resultCoder(), shown));
        out.writeNullable(session.sinceShown, partial -> windows.aggregator().write(partial, out));
      }
    }
    if (panes().revises()) {
      out.writeLong(firedThrough);
      Times.write(alarm, out);
      retractions.write(windows.resultCoder(), out);
    }
  }

  @Override
  public void read(ByteSource in) {
    history.read(in);
    for (int left = in.readInt(); left > 0; left--) {
      long start = in.readLong();
      Session<A, O> session = new Session<>(start, start + in.readLong());
      if (panes().revises()) {
        session.unreportedCount = in.readLong();
        session.shown = in.readNullable(() -> in.read(windows.resultCoder()));
        session.sinceShown = in.readNullable(() -> windows.aggregator().read(in));
      }
      sessions.add(session);
    }
    if (panes().revises()) {
      firedThrough = in.readLong();
      alarm = Times.read(in);
      retractions.read(windows.resultCoder(), in);
    }
  }

  private Panes panes() {
    return windows.panes();
  }
}
