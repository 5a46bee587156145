package dev.mullion.advise;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.Source;
import dev.mullion.time.Upcoming;
import dev.mullion.transforms.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures one source in a single pass, in bounded memory. */
final class Survey implements Source.Visitor {
  private static final int RARE_ONE_IN = 100;

  final List<Branch> branches;
  final List<KeyCounts> keys;
  final LagTable table;
  final Clocks clocks;

  /** For each event that is out of order, how many milliseconds it is behind. */
  final DDSketch delays = DDSketches.unboundedDense(0.01);

  long events;
  long earliest = Long.MAX_VALUE;
  long latest = Long.MIN_VALUE;
  long longestDelay;
  long rejected;
  @Nullable Rejected firstRejected;

  /** A partition's events that wait to be judged, as in a replay, by those after them. */
  private record Waiting(Deque<Event<Row>> events, Upcoming times) {}

  private final Map<Long, Waiting> waiting = new HashMap<>();
  private final boolean partitioned;
  private final long limit;
  private final Map<Long, Long> latestByPartition = new HashMap<>();

  /**
   * Starts a survey.
   *
   * @param partitioned whether each part has an order of its own, unlike files read in turn
   * @param limit the number of events after which to stop
   */
  Survey(List<Branch> branches, LagTable table, Clocks clocks, boolean partitioned, long limit) {
    this.branches = branches;
    this.keys = branches.stream().map(branch -> new KeyCounts()).toList();
    this.table = table;
    this.clocks = clocks;
    this.partitioned = partitioned;
    this.limit = limit;
  }

  @Override
  public boolean event(Event<Row> event) {
    long time = event.time();
    long partition = partitioned ? event.position().partition() : 0;
    events++;
    earliest = Math.min(earliest, time);
    latest = Math.max(latest, time);
    long delay = latestByPartition.merge(partition, time, Math::max) - time;
    if (delay > 0) {
      delays.accept((double) delay);
      longestDelay = Math.max(longestDelay, delay);
    }

    Waiting queue =
        waiting.computeIfAbsent(partition, none -> new Waiting(new ArrayDeque<>(), new Upcoming()));
    queue.events().addLast(event);
    queue.times().add(time);
    if (queue.events().size() > Upcoming.NEEDED) {
      judgeFirst(partition, queue);
    }
    return !isSample();
  }

  /** Judges the last events, once the source has been read. */
  void finish() {
    waiting.forEach(
        (partition, queue) -> {
          while (!queue.events().isEmpty()) {
            judgeFirst(partition, queue);
          }
        });
  }

  private void judgeFirst(long partition, Waiting queue) {
    Event<Row> event = queue.events().removeFirst();
    long time = queue.times().take();
    table.observe(partition, time, queue.times());
    clocks.observe(event, table.trustedTime(), queue.times());
    for (int i = 0; i < branches.size(); i++) {
      Branch branch = branches.get(i);
      List<Row> rows = branch.arriving().apply(event);
      for (Row row : rows) {
        keys.get(i).add(branch.key().keyOf(row));
      }
      table.judge(i, branch.lateFrom().applyAsLong(time), rows.size());
    }
  }

  @Override
  public void rejected(Rejected record) {
    if (rejected++ == 0) {
      firstRejected = record;
    }
  }

  /** Whether reading stopped at the limit. */
  boolean isSample() {
    return events >= limit;
  }

  /** The events far behind their neighbours, if they are so few as to be no part of the pattern. */
  long stragglers() {
    long count = clocks.behind.count();
    return count <= Math.max(1, events / RARE_ONE_IN) ? count : 0;
  }

  long outOfOrder() {
    return (long) delays.getCount();
  }

  /** Whether several partitions were seen, of which a run would wait for the slowest. */
  boolean hasPartitions() {
    return latestByPartition.size() > 1;
  }
}
