package dev.mullion.source.read;

import static dev.mullion.source.read.AlignedReader.EVENTS_AHEAD;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.Test;

/** Readers take turns of 5 ms, in each of which one part gives a thousand events. */
public class AlignedReaderTest {
  private static final int BATCH = 1_000;
  private static final long DAY = 86_400_000;

  private long now = 1_000_000;
  private int posts;
  private final BacklogBoard board = BacklogBoard.inProcess(() -> now);
  private final List<SplitReader> readers = new ArrayList<>();

  @Test
  public void aPartitionThatIsFarAheadWaitsForItsReadersOthers() {
    Part behind = new Part(0, 1_000_000);
    Part ahead = new Part(DAY, 1_000_000);
    add("a", List.of("a"), behind, ahead);
    runUntilRead(behind);
    assertThat(ahead.read, lessThan(EVENTS_AHEAD));
    runUntilRead(ahead);
  }

  @Test
  public void aReaderWaitsForTheSourcesThatItMeetsAndForNoOther() {
    Part behind = new Part(0, 1_000_000);
    Part meets = new Part(DAY, 1_000_000);
    Part apart = new Part(DAY, 1_000_000);
    add("a", List.of("a", "b"), behind);
    add("b", List.of("a", "b"), meets);
    add("c", List.of("c"), apart);
    runUntilRead(behind);
    assertThat(meets.read, lessThan(EVENTS_AHEAD + 10 * BATCH));
    assertThat(readers.get(1).waitsFor(), is(SplitReader.Wait.OTHER_READERS));
    assertThat(apart.read, is(apart.size));
    assertThat(runUntilRead(meets), lessThan(1_000));
  }

  @Test
  public void levelPartsNeverWaitAndACaughtUpJobPostsNothing() {
    Part first = new Part(0, 1_000_000);
    Part second = new Part(0, 1_000_000);
    add("a", List.of("a"), first);
    add("a", List.of("a"), second);
    assertThat(runUntilRead(first, second), is(1_000));
    run(10);
    posts = 0;
    run(1_000);
    assertThat(posts, is(0));
  }

  @Test
  public void nobodyWaitsForAPartWithNothingToRead() {
    Part ahead = new Part(DAY, 1_000_000);
    add("a", List.of("a"), new Part(0, 0));
    add("a", List.of("a"), ahead);
    assertThat(runUntilRead(ahead), is(1_000));
  }

  @Test
  public void aPartThatCannotBeReadOrAReaderThatDiedIsWaitedForOnlyAWhile() {
    for (boolean died : new boolean[] {false, true}) {
      readers.clear();
      Part stuck = new Part(0, 1_000_000);
      stuck.turnsPerBatch = Integer.MAX_VALUE;
      Part ahead = new Part(DAY, 1_000_000);
      add("a", List.of("a"), stuck);
      add("a", List.of("a"), ahead);
      run(500);
      assertThat(ahead.read, lessThan(EVENTS_AHEAD + 10 * BATCH));
      if (died) {
        readers.remove(0);
      }
      assertThat(runUntilRead(ahead), lessThan((int) BacklogBoard.PATIENCE_MILLIS / 5 + 1_000));
    }
  }

  @Test
  public void aPartThatWaitsStillKeepsPaceWithTheWallClock() {
    Part crawling = new Part(0, 1_000_000);
    crawling.turnsPerBatch = 1_000;
    Part ahead = new Part(DAY, 1_000_000);
    add("a", List.of("a"), crawling, ahead);
    run(200);
    long before = ahead.watermark();
    run(20_000);
    assertThat(ahead.watermark() - before, greaterThanOrEqualTo(90_000L));
    assertThat(ahead.watermark() - before, lessThan(120_000L));
  }

  @Test
  public void aBoardThatFailsOrNeverAnswersStopsNobody() {
    for (CompletableFuture<Long> answer :
        List.<CompletableFuture<Long>>of(
            failedFuture(new IOException("away")), new CompletableFuture<>())) {
      Part part = new Part(DAY, 1_000_000);
      readers.add(new AlignedReader(new Parts(part), 1, position -> answer, () -> now));
      assertThat(runUntilRead(part), is(1_000));
    }
  }

  @Test
  public void anyBacklogIsReadToItsEndWithSomeReaderAlwaysAtWork() {
    for (long seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      readers.clear();
      List<Part> all = new ArrayList<>();
      // Sources meet in a chain, so that a waits for b and b for c, but a not for c.
      for (List<String> peers :
          List.of(
              List.of("a", "b"), List.of("b", "a", "c"), List.of("c", "b"), List.of("a", "b"))) {
        Part[] parts = new Part[1 + random.nextInt(3)];
        for (int i = 0; i < parts.length; i++) {
          parts[i] = new Part(random.nextInt(3) * DAY, random.nextInt(400) * (long) BATCH);
          parts[i].millisPerEvent = random.nextInt(1_000);
        }
        add(peers.get(0), peers, parts);
        all.addAll(List.of(parts));
      }
      int batches = all.stream().mapToInt(part -> (int) (part.size / BATCH)).sum();
      assertThat("seed " + seed, batches, greaterThan(runUntilRead(all.toArray(Part[]::new))));
      run(10);
    }
  }

  private void add(String source, List<String> peers, Part... parts) {
    int split = readers.size();
    readers.add(
        new AlignedReader(
            new Parts(parts),
            1,
            position -> {
              posts++;
              return board.post(source, split, position, peers);
            },
            () -> now));
  }

  private void run(int turns) {
    for (int i = 0; i < turns; i++) {
      now += 5;
      readers.forEach(SplitReader::next);
    }
  }

  /** Returns how many turns it took. */
  private int runUntilRead(Part... parts) {
    int turns = 0;
    while (Arrays.stream(parts).anyMatch(part -> part.read < part.size)) {
      run(1);
      assertThat("stalled", ++turns, lessThan(100_000));
    }
    return turns;
  }

  private static final class Part {
    final long start;
    final long size;
    long millisPerEvent = 10;
    int turnsPerBatch = 1;
    int turns;
    long read;

    Part(long start, long size) {
      this.start = start;
      this.size = size;
    }

    long watermark() {
      return start + read * millisPerEvent;
    }
  }

  private static final class Parts implements SplitReader {
    private final Part[] parts;
    private Set<Integer> paused = Set.of();
    private int turn;

    Parts(Part... parts) {
      this.parts = parts;
    }

    @Override
    public RecordBatch next() {
      for (int tried = 0; tried < parts.length; tried++) {
        turn = (turn + 1) % parts.length;
        Part part = parts[turn];
        if (part.read < part.size
            && !paused.contains(turn)
            && ++part.turns % part.turnsPerBatch == 0) {
          part.read += BATCH;
          return new RecordBatch();
        }
      }
      return null;
    }

    @Override
    public List<Unread> backlog() {
      List<Unread> backlog = new ArrayList<>();
      for (int i = 0; i < parts.length; i++) {
        if (parts[i].read < parts[i].size) {
          backlog.add(new Unread(i, parts[i].watermark(), parts[i].read));
        }
      }
      return backlog;
    }

    @Override
    public void pause(Set<Integer> numbers) {
      paused = numbers;
    }

    @Override
    public long watermark() {
      return Arrays.stream(parts).mapToLong(Part::watermark).min().orElseThrow();
    }

    @Override
    public String save() {
      return "";
    }

    @Override
    public void close() {}
  }
}
