package dev.mullion.sink.reconcile;

import static dev.mullion.sink.Result.Change.PUT;
import static dev.mullion.sink.Result.Change.RETRACT;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.anEmptyMap;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

/** Result n has the id {@code n-n} and the time n, and stays open for {@link #LATENESS}. */
public class ReconcilerTest {
  private static final long LATENESS = 100;
  private static final int SEEDS = 300 * Integer.getInteger("mullion.seeds", 1);

  @Test
  public void aReplayThatRepeatsItselfChangesNoRowAndTakesNoRevisionBack() {
    Worker worker = new Worker(Panes.ACCUMULATING);
    worker.write(row(1, "a", 4), row(1, "ab", 8));
    worker.crash();
    worker.write(row(1, "a", 4), row(1, "ab", 8), row(1, "abc", 13));
    worker.waitAt(1_000);

    assertThat(worker.shown(), contains("a@4", "ab@8", "ab@8", "abc@13"));
  }

  @Test
  public void aPaneThatIsNotMadeAgainGivesWayToTheOneBefore() {
    Worker worker = new Worker(Panes.ACCUMULATING);
    worker.write(row(1, "ab", 9));
    worker.checkpoint();
    worker.waitAt(50);
    worker.write(row(1, "abc", 14));
    worker.crash();

    worker.waitAt(49);
    assertThat(worker.shown(), contains("ab@9", "abc@14"));
    worker.waitAt(50);
    assertThat(worker.shown(), contains("ab@9", "abc@14", "ab@17"));
  }

  @Test
  public void aRowWithoutPanesIsRepeatedCorrectedOrRetractedOnceItsTimeHasPassed() {
    Worker worker = new Worker(Panes.SINGLE);
    worker.write(row(1, "same", 0), row(2, "more", 0), row(3, "gone", 0));
    worker.crash();
    worker.sink.clear();
    worker.write(row(1, "same", 0), row(2, "less", 0));
    worker.waitAt(2);
    assertThat(worker.shown(), contains("same@0", "less@1"));
    worker.waitAt(3);

    IdentifiedRows rows = new IdentifiedRows(worker.feed);
    assertThat(
        worker.sink.stream().map(row -> rows.of(row).toString()).toList(),
        contains(
            "{\"n\":\"same\",\"result_id\":\"1-1\"}",
            "{\"n\":\"less\",\"result_id\":\"2-2\",\"revision\":1}",
            "{\"n\":\"gone\",\"result_id\":\"3-3\",\"revision\":1,\"pane\":\"retract\"}"));
  }

  @Test
  public void aKeyGoesBackToItsRowBeforeAndKeepsItThroughASecondCrash() {
    Worker worker = new Worker(Panes.SINGLE, "n");
    worker.write(row(1, "card", 0), row(2, "other card", 0));
    worker.checkpoint();
    worker.write(row(3, "card", 0));
    for (int crash = 0; crash < 2; crash++) {
      worker.crash();
      worker.sink.clear();
      worker.waitAt(1_000);

      assertThat(newest(worker.sink, false).keySet(), contains(1L));
      assertThat(worker.sink.get(worker.sink.size() - 1).time(), is(1L));
    }
  }

  @Test
  public void aCorrectionWithAnotherKeyLeavesTheOldOne() {
    Worker worker = new Worker(Panes.SINGLE, "n");
    worker.write(row(1, "third", 0));
    worker.crash();
    worker.sink.clear();
    worker.write(row(1, "second", 0));

    assertThat(worker.shown(), contains("third@0", "second@1"));
    assertThat(
        worker.sink.stream().map(it -> it.value().change()).toList(), contains(RETRACT, PUT));
  }

  @Test
  public void aKeyThatHasItsWindowIsForgottenButNotWhileACrashMayGiveItBack() {
    long hour = Duration.ofHours(1).toMillis();
    Worker worker = new Worker(Panes.SINGLE, "n");
    worker.keyHasWindow = true;
    worker.crash();
    worker.write(row(1, "first", 0));
    worker.checkpoint();
    worker.write(row(2, "first", 0));
    worker.crash();

    for (int window = 1; window <= 2_000; window++) {
      worker.watermark = window * hour;
      worker.write(row(worker.watermark, "w" + window, 0));
      if (window == 500) {
        worker.sink.clear();
        worker.waitAt(worker.watermark);
        assertThat(worker.shown(), contains("first@1", "first@0"));
      }
    }
    assertThat(worker.state.get("holders").entries.size(), is(lessThan(300)));
  }

  @Test
  public void aCorrectionLeavesARowsOwnRevisionAlone() {
    Row own = Row.of(Layout.of("revision"), "B");
    Event<Result> correction = Event.live(new Result(own, 1, PUT), 0, Position.of(1, 1));

    assertThat(
        new IdentifiedRows(SinkDriver.feed(Panes.SINGLE, false)).of(correction).toString(),
        is("{\"revision\":\"B\",\"result_id\":\"1-1\",\"result_revision\":1}"));
  }

  @Test
  public void stateDoesNotGrowWithTheResultsOrOutlastACrash() {
    Worker worker = new Worker(Panes.ACCUMULATING);
    for (int id = 0; id < 10_000; id++) {
      worker.watermark = id;
      worker.write(row(id, "a", 5));
    }
    assertThat(worker.state.get("panes").entries.size(), is(lessThan(1_000)));

    worker.crash();
    worker.waitAt(20_000);
    worker.now += Duration.ofHours(2).toMillis();
    worker.waitAt(20_000);
    assertThat(worker.state.get("doubts").entries, is(anEmptyMap()));
    assertThat(worker.reconciler.hasDoubts(), is(false));
  }

  @Test
  public void aJobThatNeverCrashesWritesWhatItMakes() {
    for (Panes panes : Panes.values()) {
      Worker worker = new Worker(panes);
      Step step = new Step(panes, new Random(1));
      List<Event<Result>> made = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        made.addAll(step.next());
      }
      made.forEach(worker::write);
      worker.waitAt(1_000);
      assertThat(worker.sink, is(made));
    }
  }

  @Test
  public void everyReaderEndsWithTheRowsOfTheJobThatSurvived() {
    for (Panes panes : Panes.values()) {
      for (int seed = 0; seed < SEEDS; seed++) {
        crashAtRandom(panes, seed);
      }
    }
  }

  /** After each crash the step does something else, and the last batch is sent, lost or late. */
  private static void crashAtRandom(Panes panes, int seed) {
    Random random = new Random(seed);
    Worker worker = new Worker(panes);
    Step step = new Step(panes, random);
    Step saved = step.copy();
    List<Event<Result>> paused = new ArrayList<>();
    for (int move = 0; move < 80; move++) {
      switch (random.nextInt(12)) {
        case 0 -> {
          worker.checkpoint();
          saved = step.copy();
        }
        case 1 -> {
          int unsent = random.nextInt(Math.min(3, worker.unconfirmed) + 1);
          List<Event<Result>> last =
              worker.sink.subList(worker.sink.size() - unsent, worker.sink.size());
          if (random.nextBoolean()) {
            paused.addAll(last);
          }
          last.clear();
          worker.crash();
          step = saved.copy();
        }
        case 2 -> worker.waitAt(worker.watermark + random.nextInt(3));
        default -> step.next().forEach(worker::write);
      }
    }
    worker.waitAt(LATENESS);
    worker.sink.addAll(paused);
    worker.reconciler.repeat();

    String which = panes + ", seed " + seed;
    if (panes == Panes.DISCARDING) {
      assertThat(which, everyPane(worker.sink), is(everyPane(step.made)));
    } else {
      assertThat(which, newest(worker.sink, false), is(newest(step.made, false)));
      assertThat(which, newest(worker.sink, true), is(newest(step.made, false)));
    }
    Map<String, Row> byRevision = new HashMap<>();
    List<Event<Result>> ambiguous = new ArrayList<>(worker.sink);
    ambiguous.removeIf(
        row ->
            byRevision
                .computeIfAbsent(row.time() + "@" + Revisions.of(row), id -> row.value().row())
                .equals(row.value().row()));
    assertThat(which, ambiguous, is(empty()));
  }

  /** What a reader has who keeps each id's last row, or the first with its highest revision. */
  private static Map<Long, Row> newest(List<Event<Result>> rows, boolean byRevision) {
    Map<Long, Result> kept = new TreeMap<>();
    for (Event<Result> row : rows) {
      kept.merge(
          row.time(),
          row.value(),
          (old, next) -> byRevision && old.revision() >= next.revision() ? old : next);
    }
    Map<Long, Row> shown = new TreeMap<>();
    kept.forEach(
        (id, result) -> shown.compute(id, (k, v) -> result.change() == PUT ? result.row() : null));
    return shown;
  }

  /** What a reader of discarding panes has. */
  private static Map<Long, List<Row>> everyPane(List<Event<Result>> rows) {
    Map<Long, TreeMap<Long, Result>> byId = new TreeMap<>();
    for (Event<Result> row : rows) {
      byId.computeIfAbsent(row.time(), id -> new TreeMap<>()).put(Revisions.of(row), row.value());
    }
    Map<Long, List<Row>> shown = new TreeMap<>();
    byId.forEach(
        (id, all) -> {
          for (Result result : List.copyOf(all.values())) {
            if (result.row().get("retracts") instanceof BigDecimal cancelled) {
              all.remove(cancelled.longValue());
              all.remove(result.revision());
            }
          }
          for (Result result : all.values()) {
            if (result.change() == PUT) {
              shown.computeIfAbsent(id, absent -> new ArrayList<>()).add(result.row());
            } else {
              shown.remove(id);
            }
          }
        });
    return shown;
  }

  private static Event<Result> row(long id, String value, long revision) {
    return row(id, value, revision, PUT);
  }

  private static Event<Result> row(long id, String value, long revision, Result.Change change) {
    Result result = new Result(Row.of(Layout.of("n"), value), revision, change);
    return Event.live(result, id, Position.of(id, id));
  }

  /** Makes rows at random, with few values, so that a second try often makes the same. */
  private record Step(Panes panes, Random random, List<Event<Result>> made) {
    Step(Panes panes, Random random) {
      this(panes, random, new ArrayList<>());
    }

    Step copy() {
      return new Step(panes, random, new ArrayList<>(made));
    }

    List<Event<Result>> next() {
      boolean single = panes == Panes.SINGLE;
      long id = random.nextInt(single ? 40 : 4);
      long earlier = made.stream().filter(row -> row.time() == id).count();
      if (single && earlier > 0) {
        return List.of();
      }
      boolean retracts = earlier > 0 && random.nextInt(8) == 0;
      long revision = single ? 0 : 4 * (earlier + 1) + (retracts ? 3 : random.nextInt(2));
      made.add(row(id, "v" + random.nextInt(2), revision, retracts ? RETRACT : PUT));
      return List.of(made.get(made.size() - 1));
    }
  }

  private record Table(Map<String, byte[]> entries) implements StateTable {
    Table copy() {
      return new Table(new TreeMap<>(entries));
    }

    @Override
    public byte @Nullable [] get(String id) {
      return entries.get(id);
    }

    @Override
    public void put(String id, byte[] value) {
      entries.put(id, value);
    }

    @Override
    public void remove(String id) {
      entries.remove(id);
    }

    @Override
    public void revise(BiFunction<String, byte[], byte @Nullable []> change) {
      List.copyOf(entries.keySet()).forEach(id -> entries.computeIfPresent(id, change));
    }
  }

  /** A runner's part: state that goes back to a checkpoint, and a journal that does not. */
  private static final class Worker {
    final Feed feed;
    final List<Event<Result>> sink = new ArrayList<>();
    final List<Map.Entry<Event<Result>, Long>> journal = new ArrayList<>();
    final List<String> rowKey;
    Map<String, Table> state = new HashMap<>();
    Map<String, Table> saved = Map.of();
    Reconciler reconciler;
    boolean keyHasWindow;
    long watermark;
    long now;

    /** The rows since the last checkpoint or restore, of which a crash may lose the last. */
    int unconfirmed;

    Worker(Panes kind, String... rowKey) {
      this.rowKey = List.of(rowKey);
      feed = SinkDriver.feed(kind, false);
      reconciler = restored();
    }

    @SafeVarargs
    final void write(Event<Result>... rows) {
      for (Event<Result> row : rows) {
        reconciler.write(0, List.of(row), watermark, now);
      }
    }

    /** Ten seconds pass, with the watermark at {@code time}. */
    void waitAt(long time) {
      watermark = time;
      for (int second = 0; second < 10; second++) {
        now += 1_000;
        reconciler.advance(watermark, now);
      }
    }

    void checkpoint() {
      saved = copyOf(state);
      journal.clear();
      unconfirmed = 0;
    }

    void crash() {
      watermark = 0;
      unconfirmed = 0;
      reconciler = restored();
      journal.forEach(row -> reconciler.recall(0, row.getKey(), row.getValue(), now));
    }

    List<String> shown() {
      return sink.stream().map(it -> it.value().row().get("n") + "@" + Revisions.of(it)).toList();
    }

    private static Map<String, Table> copyOf(Map<String, Table> tables) {
      Map<String, Table> copy = new HashMap<>(tables);
      copy.replaceAll((name, table) -> table.copy());
      return copy;
    }

    private Reconciler restored() {
      state = copyOf(saved);
      Timing timing = new Timing(Timing.Kind.LIVE, Timing.Clock.WATERMARK, LATENESS);
      Reconciler made =
          new Reconciler(
              new Reconciliation("out", false, feed, rowKey, keyHasWindow, timing, false, true));
      made.own(
          0,
          name -> state.computeIfAbsent(name, absent -> new Table(new TreeMap<>())),
          row -> {
            journal.add(Map.entry(row, watermark));
            sink.add(row);
            unconfirmed++;
          });
      return made;
    }
  }
}
