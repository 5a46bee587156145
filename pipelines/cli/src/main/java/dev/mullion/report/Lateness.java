package dev.mullion.report;

import dev.mullion.advise.Lags;
import dev.mullion.row.Row;
import dev.mullion.time.Disorder;
import dev.mullion.time.Upcoming;
import dev.mullion.time.WatermarkTracker;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Counts a stream's events by how far each was behind the highest trusted time before it. */
final class Lateness implements Gatherer {
  private final Disorder disorder;
  private final Map<Long, WatermarkTracker> trackers = new HashMap<>();

  /** Bar i holds delays over edge i - 1 and up to edge i; the last bar has no upper edge. */
  private final long[] edges;

  private final long[] counts;

  Lateness(Disorder disorder) {
    this.disorder = disorder;
    edges = Lags.including(Optional.of(disorder.lag()));
    counts = new long[edges.length + 1];
  }

  @Override
  public synchronized void add(List<Event<Row>> batch) {
    Map<Long, Upcoming> upcoming = new HashMap<>();
    for (Event<Row> event : batch) {
      if (event.watermark() < Event.MIN_TIME) {
        upcoming
            .computeIfAbsent(event.position().partition(), none -> new Upcoming())
            .add(event.time());
      }
    }
    for (Event<Row> event : batch) {
      long watermark = watermarkSeenBy(event, upcoming);
      long delay =
          watermark <= Event.OPEN_WATERMARK ? 0 : watermark + disorder.lagMillis() - event.time();
      int found = delay <= 0 ? 0 : Arrays.binarySearch(edges, delay);
      counts[found >= 0 ? found : -found - 1]++;
    }
  }

  /** A live event carries no watermark, so it is measured against its own partition's. */
  private long watermarkSeenBy(Event<Row> event, Map<Long, Upcoming> upcoming) {
    if (event.watermark() >= Event.MIN_TIME) {
      return event.watermark();
    }
    long partition = event.position().partition();
    Upcoming next = Objects.requireNonNull(upcoming.get(partition));
    return trackers
        .computeIfAbsent(partition, absent -> new WatermarkTracker(disorder))
        .observe(next.take(), next);
  }

  /** The bars, less the empty ones at either end, but always with the one that ends at the lag. */
  synchronized ReportPage.Spread digest(String source) {
    int lagBar = Arrays.binarySearch(edges, disorder.lagMillis());
    int first = 1;
    while (first < lagBar && counts[first] == 0) {
      first++;
    }
    int last = counts.length - 1;
    while (last > lagBar && counts[last] == 0) {
      last--;
    }
    List<ReportPage.Bar> bars =
        new ArrayList<>(List.of(new ReportPage.Bar("in order", counts[0], false)));
    for (int i = first; i <= last; i++) {
      String label =
          i < edges.length ? "up to " + Lags.format(edges[i]) : "over " + Lags.format(edges[i - 1]);
      bars.add(new ReportPage.Bar(label, counts[i], i > lagBar));
    }
    return new ReportPage.Spread(source, Lags.format(disorder.lagMillis()), bars);
  }
}
