package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.Script.Arrival;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.values.KV;
import org.junit.Test;

/** Boards under random changes, beside a ranking of every entry from scratch. */
public class LeaderboardTest {
  /** Draws all that a value means from the value, which is also its revision. */
  private record Drawn(int ids, int scores, int groups) implements Leaderboard.Scoring<Long> {
    static Drawn of(Random random) {
      return new Drawn(
          1 + random.nextInt(random.nextBoolean() ? 8 : 300),
          1 + random.nextInt(random.nextBoolean() ? 4 : 100),
          1 + random.nextInt(2));
    }

    private static int draw(long value, int salt, int bound) {
      return Math.floorMod(((value * 7 + salt) * 0x9E3779B97F4A7C15L) >>> 40, bound);
    }

    @Override
    public String idOf(Long value) {
      return "id" + draw(value, 0, ids);
    }

    @Override
    public long revisionOf(Long value) {
      return value;
    }

    @Override
    public int compare(Long a, Long b) {
      return Integer.compare(draw(a * a, 1, scores), draw(b * b, 1, scores));
    }

    @Override
    public boolean withdraws(Long value) {
      return value % 7 == 3;
    }

    @Override
    public String groupOf(Long value) {
      return "group" + draw(value * value, 2, groups);
    }
  }

  @Test
  public void finalsAndAReaderOfThePanesEndWithTheTop() {
    Script.forAll(
        300,
        (random, kind, disordered) -> {
          int n = 1 + random.nextInt(4);
          Drawn scoring = Drawn.of(random);
          long span = random.nextBoolean() ? 16 : 1_024;
          List<Arrival<Long>> script = new ArrayList<>();
          for (Arrival<Long> arrival : disordered) {
            Event<Long> event = arrival.event();
            long end = event.time() | (span - 1);
            script.add(
                new Arrival<>(
                    arrival.key(),
                    new Event<>(event.value(), end, event.position(), event.watermark())));
          }
          Simulator<Long, Place<Long>> run = simulate(n, scoring, kind, random).play(script);
          List<String> expected = top(n, scoring, script);
          assertThat(Script.lines(run.finals, LeaderboardTest::line), is(expected));
          assertThat(applied(scoring, run.output()), is(expected));
          assertThat(
              Script.lines(run.late, late -> late.value().getValue().value()),
              is(Script.lines(Script.tooLate(script, 0))));
          if (kind == Timing.Kind.REPLAY) {
            Simulator<Long, Place<Long>> again = simulate(n, scoring, kind, random).play(script);
            assertThat(Script.lines(again.panes), is(Script.lines(run.panes)));
          }
        });
  }

  @Test
  public void aReaderHasTheTopAfterEveryChange() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      int n = 1 + random.nextInt(4);
      Drawn scoring = Drawn.of(random);
      Simulator<Long, Place<Long>> run = simulate(n, scoring, Timing.Kind.LIVE, random);
      List<Arrival<Long>> sent = new ArrayList<>();
      for (long i = 0; i < 150; i++) {
        // Some revisions come after a higher one.
        Event<Long> event = new Event<>(i ^ 5, 9, Position.of(0, i), Event.MIN_TIME);
        sent.add(new Arrival<>("key", event));
        run.send("key", Event.live(event.value(), event.time(), event.position()));
        if (random.nextInt(3) == 0) {
          run.flush();
          assertThat("seed " + seed, applied(scoring, run.panes), is(top(n, scoring, sent)));
        }
        if (random.nextInt(30) == 0) {
          run.restore(Leaderboard.upTo(n).perKey(scoring));
        }
      }
      run.end();
    }
  }

  private static Simulator<Long, Place<Long>> simulate(
      int n, Drawn scoring, Timing.Kind kind, Random random) {
    return new Simulator<>(Leaderboard.upTo(n).perKey(scoring), VarLongCoder.of(), kind, random);
  }

  private static List<String> top(int n, Drawn scoring, List<Arrival<Long>> script) {
    List<String> top = new ArrayList<>();
    Script.takenByKey(script, 0)
        .forEach(
            (key, arrivals) -> {
              Map<String, Arrival<Long>> newest = new HashMap<>();
              for (Arrival<Long> arrival : arrivals) {
                newest.merge(
                    arrival.time() + scoring.idOf(arrival.value()),
                    arrival,
                    (a, b) -> a.value() > b.value() ? a : b);
              }
              newest.values().removeIf(entry -> scoring.withdraws(entry.value()));
              for (Arrival<Long> entry : newest.values()) {
                long rank =
                    1 + newest.values().stream().filter(o -> beats(scoring, o, entry)).count();
                if (rank <= n) {
                  top.add(key + " " + entry.time() + " " + entry.value() + " " + rank);
                }
              }
            });
    return Script.lines(top);
  }

  private static boolean beats(Drawn scoring, Arrival<Long> a, Arrival<Long> b) {
    return a.time() == b.time()
        && scoring.compare(a.value(), b.value()) > 0
        && scoring.groupOf(a.value()).equals(scoring.groupOf(b.value()));
  }

  /** Reads panes as a table would, and checks that each is news. */
  private static List<String> applied(Drawn scoring, List<Event<KV<String, Place<Long>>>> panes) {
    Map<String, Event<KV<String, Place<Long>>>> table = new HashMap<>();
    for (Event<KV<String, Place<Long>>> pane : panes) {
      Place<Long> place = pane.value().getValue();
      Event<KV<String, Place<Long>>> before =
          table.put(pane.value().getKey() + " " + pane.time() + scoring.idOf(place.value()), pane);
      if (before != null) {
        assertThat(place.revision(), greaterThan(before.value().getValue().revision()));
      }
      String shown = before == null || before.value().getValue().retracted() ? "" : line(before);
      assertThat(line(pane), place.retracted() ? is(shown) : not(shown));
    }
    table.values().removeIf(pane -> pane.value().getValue().retracted());
    return Script.lines(List.copyOf(table.values()), LeaderboardTest::line);
  }

  private static String line(Event<KV<String, Place<Long>>> result) {
    Place<Long> place = result.value().getValue();
    return result.value().getKey() + " " + result.time() + " " + place.value() + " " + place.rank();
  }
}
