package dev.mullion.transforms;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.Leaderboard.Scoring;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PagedSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One key of {@link LiveRanking}.
 *
 * <p>Any number of entries may tie, so a top is not held as its entries but as its ranks: one entry
 * for each of its at most n scores. An entry that did not change is visited only if its score's
 * rank did, and is then reported. What was reported is never stored, since it follows from the
 * entries: the changes are published before every commit.
 */
final class LiveRankingMachine<V> implements KeyMachine<V> {
  /**
   * A group's top.
   *
   * @param ranks an entry of each score, with its rank
   * @param full whether a score below these would be outside it
   */
  private record Top<V>(NavigableMap<Event<V>, Long> ranks, boolean full) {}

  private final LiveRanking<?, V> ranking;
  private final Scoring<V> scoring;
  private final KeyContext<?, Place<V>> context;
  private final Comparator<Event<V>> byId;
  private final Comparator<Event<V>> byGroup;
  private final Comparator<Event<V>> byScore;

  /** Each id's newest event, withdrawals too. */
  private final PagedSet<Event<V>> newest;

  private final PagedSet<Event<V>> standings;
  private long revision;

  /** The events since the last publishing, each with the entry that its id had then, if any. */
  private final NavigableMap<Event<V>, @Nullable Event<V>> changed;

  /** What was last published of each group whose top those events may have changed. */
  private final NavigableMap<Event<V>, Top<V>> published;

  /** The top of the group that was last looked at, which most changes fall short of. */
  private @Nullable Top<V> recent;

  LiveRankingMachine(LiveRanking<?, V> ranking, KeyContext<?, Place<V>> context) {
    this.ranking = ranking;
    this.context = context;
    Scoring<V> rules = ranking.scoring();
    scoring = rules;
    Comparator<Event<V>> byTime = Comparator.comparingLong(Event::time);
    byId = byTime.thenComparing(event -> rules.idOf(event.value()));
    byGroup = byTime.thenComparing(event -> rules.groupOf(event.value()));
    byScore = byGroup.thenComparing((a, b) -> rules.compare(b.value(), a.value()));
    newest = new PagedSet<>(context.pages(), ranking.eventCoder(), byId);
    standings = new PagedSet<>(context.pages(), ranking.eventCoder(), byScore.thenComparing(byId));
    changed = new TreeMap<>(byId);
    published = new TreeMap<>(byGroup);
  }

  @Override
  public void onEvent(Event<V> event) {
    Event<V> old = newestOf(event);
    long rise = revisionOf(event) - (old == null ? -1 : revisionOf(old));
    if (rise <= 0) {
      return;
    }
    // A sum, and not a count of changes, reaches the same height again after a crash.
    revision += rise;
    Event<V> replaced = old != null && stands(old) ? old : null;
    if (ranking.revises()) {
      noteChange(replaced, event);
    }
    if (replaced != null) {
      standings.remove(replaced);
    }
    if (stands(event)) {
      standings.put(event);
    }
    newest.put(event);
  }

  private void noteChange(@Nullable Event<V> replaced, Event<V> event) {
    if (!changed.containsKey(event)) {
      changed.put(event, replaced);
    }
    if (replaced != null) {
      noteIfInTop(replaced);
    }
    if (stands(event)) {
      noteIfInTop(event);
    }
  }

  private void noteIfInTop(Event<V> entry) {
    if (published.containsKey(entry)) {
      return;
    }
    Top<V> top = recent;
    if (top == null || !top.full() || byGroup.compare(top.ranks().firstKey(), entry) != 0) {
      top = recent = topOfGroup(entry);
    }
    if (!top.full() || byScore.compare(entry, top.ranks().lastKey()) <= 0) {
      published.put(entry, top);
      recent = null;
    }
  }

  private Top<V> topOfGroup(Event<V> member) {
    List<Event<V>> leaders = new ArrayList<>();
    standings.visitFrom(
        other -> byGroup.compare(other, member),
        other ->
            byGroup.compare(other, member) == 0
                && leaders.add(other)
                && leaders.size() < ranking.n());
    NavigableMap<Event<V>, Long> ranks = new TreeMap<>(byScore);
    for (int i = 0; i < leaders.size(); i++) {
      ranks.putIfAbsent(leaders.get(i), i + 1L);
    }
    return new Top<>(ranks, leaders.size() == ranking.n());
  }

  @Override
  public long wakeTime() {
    if (!changed.isEmpty()) {
      return context.watermark();
    }
    return newest.isEmpty() ? NEVER : newest.first().time() + 1;
  }

  @Override
  public void onWake() {
    if (changed.isEmpty()) {
      close(newest.first().time());
    } else {
      publish();
    }
  }

  /** Emits the retractions first, so that a reader never holds more than a top. */
  private void publish() {
    NavigableMap<Event<V>, Long> before = new TreeMap<>(byScore);
    NavigableMap<Event<V>, Long> after = new TreeMap<>(byScore);
    published.forEach(
        (member, top) -> {
          before.putAll(top.ranks());
          after.putAll(topOfGroup(member).ranks());
        });
    NavigableMap<Event<V>, Long> placed = new TreeMap<>(byScore.thenComparing(byId));
    for (Map.Entry<Event<V>, @Nullable Event<V>> change : changed.entrySet()) {
      Event<V> was = change.getValue();
      Event<V> now = requireNonNull(newestOf(change.getKey()));
      Long rank = stands(now) ? after.get(now) : null;
      if (rank != null) {
        placed.put(now, rank);
      } else if (was != null && before.containsKey(was)) {
        emitPane(was, before.get(was), true);
      }
    }
    before.forEach(
        (score, rank) -> {
          if (!after.containsKey(score)) {
            visitUnchanged(score, entry -> emitPane(entry, rank, true));
          }
        });
    after.forEach(
        (score, rank) -> {
          if (!rank.equals(before.get(score))) {
            visitUnchanged(score, entry -> placed.put(entry, rank));
          }
        });
    placed.forEach((entry, rank) -> emitPane(entry, rank, false));
    changed.clear();
    published.clear();
  }

  private void visitUnchanged(Event<V> score, Consumer<Event<V>> visitor) {
    standings.visitFrom(
        other -> byScore.compare(other, score),
        other -> {
          boolean ties = byScore.compare(other, score) == 0;
          if (ties && !changed.containsKey(other)) {
            visitor.accept(other);
          }
          return ties;
        });
  }

  private void emitPane(Event<V> entry, long rank, boolean retracted) {
    context.emitPane(placeOf(entry, rank, retracted), entry.time(), entry.position());
  }

  /** An entry that takes over a rank outranks the retraction that frees it. */
  private Place<V> placeOf(Event<V> entry, long rank, boolean retracted) {
    return new Place<>(entry.value(), rank, 2 * revision + (retracted ? 0 : 1), retracted);
  }

  /** Emits the final top of the earliest board, and forgets that board. */
  private void close(long instant) {
    Event<V> previous = null;
    long place = 0;
    long rank = 0;
    while (!standings.isEmpty() && standings.first().time() == instant) {
      Event<V> entry = standings.first();
      standings.remove(entry);
      place = previous != null && byGroup.compare(previous, entry) == 0 ? place + 1 : 1;
      rank = previous != null && byScore.compare(previous, entry) == 0 ? rank : place;
      if (rank <= ranking.n()) {
        context.emitFinal(placeOf(entry, rank, false), instant, entry.position());
      }
      previous = entry;
    }
    while (!newest.isEmpty() && newest.first().time() == instant) {
      newest.remove(newest.first());
    }
    recent = null;
  }

  private @Nullable Event<V> newestOf(Event<V> event) {
    return newest.find(other -> byId.compare(other, event));
  }

  private long revisionOf(Event<V> event) {
    return scoring.revisionOf(event.value());
  }

  private boolean stands(Event<V> event) {
    return !scoring.withdraws(event.value());
  }

  @Override
  public void write(ByteSink out) {
    if (!changed.isEmpty()) {
      throw new IllegalStateException("a leaderboard was stored before its changes were published");
    }
    newest.write(out);
    standings.write(out);
    out.writeLong(revision);
  }

  @Override
  public void read(ByteSource in) {
    newest.read(in);
    standings.read(in);
    revision = in.readLong();
  }
}
