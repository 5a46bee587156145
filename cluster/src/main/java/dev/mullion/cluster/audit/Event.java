package dev.mullion.cluster.audit;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A record of the input that has a time.
 *
 * @param till a key whose events are all in one partition, unlike a user's
 * @param price null if it is not a number
 * @param highestBefore the highest time before this event in its partition, or its own if none is
 *     higher
 */
record Event(
    int partition,
    long offset,
    long id,
    long time,
    String kind,
    String user,
    String till,
    long amount,
    @Nullable Long price,
    long highestBefore) {
  static final Comparator<Event> ORDER =
      Comparator.comparingLong(Event::time)
          .thenComparingInt(Event::partition)
          .thenComparingLong(Event::offset);

  String origin() {
    return Input.origin(partition, offset);
  }
}
