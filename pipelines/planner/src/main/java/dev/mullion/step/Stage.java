package dev.mullion.step;

import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Per-event work that evaluates a user's expressions, and so may filter or reject an event. */
public interface Stage<I, O> extends Serializable {
  /** What became of an event. */
  enum Outcome {
    USED,
    FILTERED,
    /** It only marks a pane that an earlier step dropped, and counted. */
    PASSED_ON
  }

  /** A batch that has been worked on as a whole. */
  interface Prepared<O> {
    /** As {@link Stage#map}, for the event at {@code index}; null if that must do it after all. */
    @Nullable Outcome map(int index, List<Event<O>> out);
  }

  /** Does what is cheaper for a whole batch than for each event. */
  default Prepared<O> prepare(List<Event<I>> batch) {
    return (index, out) -> null;
  }

  /**
   * Adds whatever {@code event} becomes to {@code out}.
   *
   * @throws dev.mullion.row.BadValueException to reject the event, before anything is added
   */
  Outcome map(Event<I> event, List<Event<O>> out);

  /** Returns the row to report for a rejected event, and adds what goes on in its place. */
  Row reject(Event<I> event, List<Event<O>> out);
}
