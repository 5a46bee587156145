package dev.mullion.cluster.audit;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * What the manual says of one step of campaign-job.yaml that reads the source.
 *
 * @param reads whether an event passes the step's {@code where}, and has values that it can use
 * @param lateFrom the lowest watermark at which an event is late for at least one of its results
 * @param whollyLateFrom the lowest at which it is late for all of them
 * @param results the final rows, given what the step took
 */
record Step(
    String name,
    Predicate<Event> reads,
    ToLongFunction<Event> lateFrom,
    ToLongFunction<Event> whollyLateFrom,
    Function<Taken, Expected> results) {
  /** A step that takes an event whole, if it is at most {@code lateness} behind the watermark. */
  static Step of(
      String name, Predicate<Event> reads, long lateness, Function<Taken, Expected> results) {
    ToLongFunction<Event> lateFrom = event -> event.time() + lateness + 1;
    return new Step(name, reads, lateFrom, lateFrom, results);
  }

  /** A step that judges each of an event's windows, which are given in the order of their ends. */
  static Step ofWindows(
      String name,
      Predicate<Event> reads,
      long lateness,
      Function<Event, List<Span>> windows,
      Function<Taken, Expected> results) {
    return new Step(
        name,
        reads,
        event -> windows.apply(event).get(0).end() + lateness,
        event -> windows.apply(event).stream().mapToLong(Span::end).max().orElseThrow() + lateness,
        results);
  }
}
