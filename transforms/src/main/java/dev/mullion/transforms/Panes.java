package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;

/**
 * When a window emits besides at its end, and what each pane holds. Zero turns a setting off.
 *
 * @param earlyMillis the wall-clock time from a change to its early pane
 * @param earlyEvents the number of unreported events that brings an early pane
 * @param lateness how long after its end a window takes corrections
 * @param discarding whether a pane holds only what no earlier pane did
 */
record Panes(long earlyMillis, long earlyEvents, long lateness, boolean discarding)
    implements Serializable {
  /** One pane for each window, at its end. */
  public static final Panes ON_TIME_ONLY = new Panes(0, 0, 0, false);

  boolean hasEarly() {
    return earlyMillis > 0 || earlyEvents > 0;
  }

  boolean revises() {
    return hasEarly() || lateness > 0;
  }

  boolean isEarlyDue(long unreportedEvents) {
    return earlyEvents > 0 && unreportedEvents >= earlyEvents;
  }

  /** The alarm for a key that has just changed, given the one it has. */
  long alarmAfterChange(long alarm, KeyContext<?, ?> context) {
    return earlyMillis > 0 && alarm == KeyMachine.NEVER ? context.wallClock() + earlyMillis : alarm;
  }

  /** Emits a window's last pane, which is also its final result. */
  <O> void emitLast(
      WindowResult<O> pane,
      WindowResult<O> whole,
      long time,
      Position position,
      KeyContext<?, WindowResult<O>> context) {
    if (revises()) {
      context.emitPane(pane, time, position);
    }
    context.emitFinal(whole, time, position);
  }

  /** The part of these settings that stored state depends on. */
  String describe() {
    return (hasEarly() ? ", early panes" : "")
        + (lateness > 0 ? ", allowed lateness " + Times.format(lateness) : "")
        + (discarding && revises() ? ", discarding" : "");
  }
}
