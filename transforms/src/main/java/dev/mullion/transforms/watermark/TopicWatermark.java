package dev.mullion.transforms.watermark;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The watermark of one reader's partitions: the lowest of theirs, leaving out those that are idle.
 * A partition that gives only late events is as idle as one that gives none.
 *
 * <p>Only a survey of the topic's end offsets can show that a partition is idle. So while one is
 * left out, the watermark moves in rounds, to where the others stood <em>before</em> the survey was
 * asked for. A record that was already in the idle partition is then never overtaken, not even
 * behind an open transaction, and while no broker answers nothing is idle.
 */
@Internal
public final class TopicWatermark {
  public static final long NEVER = Long.MAX_VALUE;

  /** How long a partition may be silent and still hold the watermark, unless that is stated. */
  public static final Duration DEFAULT_IDLE = Duration.ofMinutes(1);

  /** How long a reader lets pass between two surveys. */
  public static final long SURVEY_EVERY_MILLIS = 200;

  /** No producer is this far behind the others, but a clock that was reset to 1970 or 2000 is. */
  private static final long STUCK_MILLIS = Duration.ofDays(3_650).toMillis();

  /** The source's {@code lag} and {@code max_jump}, {@code idle} and {@code quiet}. */
  public record Rules(ClockLimits disorder, long idleMillis, long quietMillis)
      implements Serializable {}

  /** Where a partition's times stand, and from how many events that is known. */
  public record Head(long highest, long watermark, long events) {}

  private final Rules rules;
  private final Map<Integer, Partition> partitions = new TreeMap<>();
  private final Map<Integer, Long> writtenAt = new HashMap<>();
  private Map<Integer, Long> ends = Map.of();
  private long topicMovedAt;
  private long askedAt;
  private long watermark;
  private int holder = -1;
  private boolean allIdle;

  /** Records come in long runs of one partition, which is then not looked up for each. */
  private @Nullable Partition last;

  private int lastNumber;

  public TopicWatermark(Rules rules, long restoredWatermark, long now) {
    this.rules = rules;
    this.watermark = restoredWatermark;
    this.topicMovedAt = now;
  }

  public void add(int partition, Partition.Saved saved, long now) {
    partitions.put(partition, new Partition(saved, rules, now));
  }

  public void event(int partition, long time, long now) {
    partition(partition).event(time, time < watermark, now);
  }

  /** Everything before {@code next} has been read: events, rejected records and Kafka's markers. */
  public void readUpTo(int number, long next) {
    Partition partition = partition(number);
    partition.next = Math.max(partition.next, next);
  }

  /** The partition will not be read further, so it holds nothing back. */
  public void finish(int partition) {
    partition(partition).finished = true;
  }

  /** The partition has records that are left unread on purpose, which does not make it idle. */
  public void paused(int partition, long now) {
    partition(partition).paused(now);
  }

  /** For a reader that learns only after {@link #add} that the partition holds no records. */
  public void foundEmpty(int partition) {
    partition(partition).foundEmpty();
  }

  /** Moves the watermark as far as is safe without knowing who is idle. */
  public void advance() {
    partitions.values().stream()
        .filter(partition -> !partition.finished)
        .mapToLong(partition -> partition.times.watermark())
        .min()
        .ifPresent(this::raise);
  }

  /** A survey is about to be asked for. */
  public void asking(long now) {
    askedAt = now;
    partitions.values().forEach(each -> each.watermarkWhenAsked = each.times.watermark());
  }

  /**
   * Takes the survey's answer.
   *
   * @param newEnds the end offset of each of the topic's partitions, other readers' too, which is
   *     past the records of open transactions
   * @param elsewhere the heads of other readers' partitions, read before the ends
   */
  public void surveyed(Map<Integer, Long> newEnds, Map<Integer, Head> elsewhere, long now) {
    if (!newEnds.equals(ends)) {
      topicMoved(newEnds, now);
    }
    Map<Integer, Head> heads = new HashMap<>(elsewhere);
    partitions.forEach((number, partition) -> heads.put(number, partition.head()));
    heads.values().removeIf(head -> head.highest() == Event.MIN_TIME);
    partitions.values().forEach(partition -> compareClocks(partition, heads));

    long lowestActive =
        partitions.values().stream()
            .filter(partition -> !partition.finished && !partition.isSilent(askedAt))
            .mapToLong(partition -> partition.watermarkWhenAsked)
            .min()
            .orElse(NEVER);
    allIdle = lowestActive == NEVER;
    long highest = heads.values().stream().mapToLong(Head::watermark).max().orElse(Event.MIN_TIME);
    finishRound(allIdle ? highest : lowestActive);
  }

  /** Raises the watermark to {@code goal}, or as far as the silent partitions have been read. */
  private void finishRound(long goal) {
    long reached = goal;
    boolean allCaughtUp = true;
    holder = -1;
    for (Map.Entry<Integer, Partition> entry : partitions.entrySet()) {
      Partition partition = entry.getValue();
      long end = ends.getOrDefault(entry.getKey(), NEVER);
      long ifSilent = partition.surveyed(end, askedAt, goal);
      boolean silent = partition.isSilent(askedAt);
      boolean caughtUp = partition.next >= end;
      long limit = silent ? ifSilent : partition.watermarkWhenAsked;
      boolean holds = !partition.finished && !(silent && caughtUp);
      if (holds && (limit < reached || (limit == reached && holder < 0))) {
        reached = limit;
        holder = entry.getKey();
      }
      allCaughtUp &= caughtUp;
    }
    raise(reached);
    if (allCaughtUp && askedAt - topicMovedAt >= rules.quietMillis()) {
      raise(askedAt - rules.disorder().lagMillis());
      holder = -1;
    }
  }

  /** Judges a partition's clock by those of the whole topic. */
  private void compareClocks(Partition partition, Map<Integer, Head> heads) {
    long own = partition.times.highest();
    partition.stuck = isAncient(own) && isOutvoted(own, heads.values());
    if (partition.times.waitsWithOneEvent()) {
      heads.forEach(
          (number, head) -> {
            if (!partition.equals(partitions.get(number)) && head.highest() >= watermark) {
              partition.times.compareWith(head.highest(), writtenAt.getOrDefault(number, 0L));
            }
          });
    }
  }

  /** Whether half the partitions, of those with more than one event, are far past {@code own}. */
  private static boolean isOutvoted(long own, Collection<Head> heads) {
    List<Head> voters = heads.stream().filter(head -> head.events() > 1).toList();
    long ahead = voters.stream().filter(head -> head.highest() - own > STUCK_MILLIS).count();
    return ahead > 0 && 2 * ahead >= voters.size();
  }

  private boolean isAncient(long highest) {
    return highest != Event.MIN_TIME && askedAt - highest > STUCK_MILLIS;
  }

  /**
   * When a whole topic pauses, its producers may come back one by one, each with a backlog. So the
   * partitions that fell silent with the topic, and not long before it, hold the watermark afresh.
   */
  private void topicMoved(Map<Integer, Long> newEnds, long now) {
    if (now - topicMovedAt >= rules.idleMillis() / 2) {
      partitions.values().forEach(partition -> partition.topicResumed(topicMovedAt, now));
    }
    ends.forEach(
        (number, end) -> {
          if (!end.equals(newEnds.get(number))) {
            writtenAt.put(number, now);
          }
        });
    topicMovedAt = now;
    ends = newEnds;
  }

  public long watermark() {
    return watermark;
  }

  public int holder() {
    return holder;
  }

  /** Whether this reader cannot go by its own partitions alone. */
  public boolean needsOtherHeads() {
    return allIdle
        || partitions.values().stream()
            .anyMatch(each -> each.times.waitsWithOneEvent() || isAncient(each.times.highest()));
  }

  public Set<Integer> partitions() {
    return partitions.keySet();
  }

  public long next(int partition) {
    return partition(partition).next;
  }

  /** How many of the partition's offsets the last survey found unread; all, before the first. */
  public long unread(int partition) {
    return ends.getOrDefault(partition, NEVER) - next(partition);
  }

  /** How many events the partition has given to this reader. */
  public long events(int partition) {
    return partition(partition).events();
  }

  /** How far the watermark would be if this partition alone held it. */
  public long watermarkOf(int partition) {
    return Math.max(watermark, partition(partition).times.watermark());
  }

  public Map<Integer, Partition.Saved> save() {
    Map<Integer, Partition.Saved> saved = new HashMap<>();
    partitions.forEach((number, each) -> saved.put(number, each.save()));
    return saved;
  }

  private Partition partition(int number) {
    if (last == null || number != lastNumber) {
      last = requireNonNull(partitions.get(number));
      lastNumber = number;
    }
    return last;
  }

  private void raise(long candidate) {
    watermark = Math.max(watermark, candidate);
  }
}
