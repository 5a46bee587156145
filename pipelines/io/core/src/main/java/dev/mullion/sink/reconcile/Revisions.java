package dev.mullion.sink.reconcile;

import dev.mullion.row.RowCoder;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import java.util.Arrays;

/** The revisions of corrections. A pane's remainder by four tells its kind, and is kept. */
final class Revisions {
  private static final int PANE_KINDS = 4;
  private static final int RETRACT = 3;

  private Revisions() {}

  static long of(Event<Result> event) {
    return event.value().revision();
  }

  /** In a union, a row of an input without panes has the revision 0. */
  static boolean isEarly(Event<Result> pane) {
    return of(pane) > 0 && of(pane) % PANE_KINDS == 0;
  }

  /** {@code event}, with the lowest fitting revision that is above {@code written}. */
  static Event<Result> above(long written, Event<Result> event, boolean panes) {
    if (of(event) > written) {
      return event;
    }
    Result result = event.value();
    long kind = result.change() == Result.Change.RETRACT ? RETRACT : result.revision();
    long revision = written + 1 + (panes ? Math.floorMod(kind - written - 1, PANE_KINDS) : 0);
    return event.withValue(new Result(result.row(), revision, result.change(), result.partial()));
  }

  static Event<Result> retractionOf(Event<Result> event) {
    Result result = event.value();
    return event.withValue(new Result(result.row(), 0, Result.Change.RETRACT, result.partial()));
  }

  /** Whether a reader gets the same from both, but for the revision. */
  static boolean sayTheSame(Event<Result> first, Event<Result> second) {
    // By their bytes, since one of the rows has been stored and read back.
    return first.value().change() == second.value().change()
        && Arrays.equals(rowBytes(first), rowBytes(second));
  }

  private static byte[] rowBytes(Event<Result> event) {
    ByteSink out = new ByteSink();
    out.write(RowCoder.of(), event.value().row());
    return out.take();
  }
}
