package dev.mullion.cluster.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The stateful steps of campaign-job.yaml, which must change together with this list. */
public final class Steps {

  /** The one step that uses {@code price}, and so rejects an event with a bad one. */
  static final Step FIXED =
      Step.ofWindows(
          "fixed",
          event -> event.price() != null,
          1_000,
          WindowOracle::fixedSpans,
          WindowOracle::fixed);

  /** A window that takes every event, and never has a final row. */
  static final Step GLOBAL =
      new Step(
          "ever",
          Steps::isAny,
          event -> Long.MAX_VALUE,
          event -> Long.MAX_VALUE,
          WindowOracle::global);

  static final List<Step> OF_THE_SOURCE =
      List.of(
          FIXED,
          GLOBAL,
          overlapping("sliding", WindowOracle::slidingSpans),
          overlapping("cumulating", WindowOracle::cumulatingSpans),
          Step.of("sessions", Steps::isAny, 1_000, WindowOracle::sessions),
          Step.of("visits", Steps::isAny, 0, WindowOracle::sessions),
          Step.of("counted", Steps::isAny, 0, WindowOracle::counted),
          Step.of("trailed", Steps::isAny, 0, EventOracle::trailed),
          Step.of("instant", Steps::isAny, 1_000, EventOracle::instant),
          Step.of("running", Steps::isAny, 0, EventOracle::running),
          Step.of("deduped", Steps::isAny, 0, EventOracle::deduped),
          Step.of("silences", Steps::isAny, 0, EventOracle::silences),
          Step.of("paired", Steps::isOrderOrPayment, 0, EventOracle::paired),
          Step.of("priced", Steps::isOrderOrPayment, 0, EventOracle::priced),
          Step.of("matched", Steps::isAny, 0, EventOracle::matched),
          Step.of("alerts", Steps::isAny, 0, EventOracle::alerts));

  /** The steps that read {@link #FIXED}, with their rows by what that step took. */
  static final Map<String, Function<Taken, Expected>> AFTER_FIXED =
      new TreeMap<>(
          Map.of(
              "leaders",
              WindowOracle::leaders,
              "rolled",
              WindowOracle::rolled,
              "alike",
              WindowOracle::alike));

  /** These have no panes, and pass on the rows of a step that has. */
  static final List<String> WITH_A_REVISION_OF_THEIR_OWN = List.of("alike");

  private Steps() {}

  public static List<String> names() {
    List<String> names = new ArrayList<>(AFTER_FIXED.keySet());
    OF_THE_SOURCE.forEach(step -> names.add(step.name()));
    return names;
  }

  private static boolean isAny(Event unused) {
    return true;
  }

  private static boolean isOrderOrPayment(Event event) {
    return !event.kind().equals("view");
  }

  private static Step overlapping(String name, Function<Event, List<Span>> spans) {
    return Step.ofWindows(
        name, Steps::isAny, 0, spans, taken -> WindowOracle.overlapping(taken, spans));
  }
}
