package dev.mullion.cluster.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The events that a step did not set aside.
 *
 * @param events in the order of each partition
 * @param partlyLate the watermark that judged each event which only some of its windows took
 */
record Taken(List<Event> events, Map<Event, Long> partlyLate) {
  /** Each user's events, in event order. */
  Collection<List<Event>> byUser() {
    return events.stream()
        .sorted(Event.ORDER)
        .collect(groupingBy(Event::user, TreeMap::new, toList()))
        .values();
  }

  boolean isIn(Span window, Event event) {
    return window.end() > partlyLate.getOrDefault(event, Long.MIN_VALUE);
  }
}
