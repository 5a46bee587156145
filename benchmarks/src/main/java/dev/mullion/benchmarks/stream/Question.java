package dev.mullion.benchmarks.stream;

import java.io.Serializable;

/** An operation on an input, which every engine must answer alike. */
public record Question(Summation operation, Events events) implements Serializable {
  boolean answersEachEvent() {
    return operation instanceof Summation.Trailing;
  }

  /** The events in one checksum's span: few, where a peer may answer only dozens a second. */
  long eventsPerSpan() {
    return answersEachEvent() ? 64 : 8 * Events.BLOCK;
  }

  long millisPerSpan() {
    return events.timeOf(eventsPerSpan()) - Events.START;
  }

  /**
   * How many events back from the input's end the results may depend on where it ended. Mullion
   * then reports each key's unfinished count window, at the time of that key's last event.
   */
  long unsettledEvents() {
    return operation instanceof Summation.Count ? 40L * events.keys() : 0;
  }
}
