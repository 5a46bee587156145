package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.Alert.Notice;
import dev.mullion.transforms.Alert.Status;
import dev.mullion.transforms.Script.Arrival;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Test;

/** The operations that are not windows, on random streams, each beside a naive version of it. */
public class KeyedPropertyTest {
  private static final int SEEDS = 200;

  /** Takes what the naive version expects of one key. */
  private interface Expected {
    void add(long time, Object result);
  }

  @Test
  public void trailing() {
    Script.forAll(
        2 * SEEDS,
        (random, kind, script) -> {
          List<Long> ranges =
              random
                  .longs(1 + random.nextInt(3), 1, random.nextBoolean() ? 20 : 900)
                  .boxed()
                  .toList();
          boolean excluding = random.nextInt(3) == 0;
          boolean immediate = random.nextBoolean();
          long lateness = immediate ? random.nextInt(30) : 0;
          Trailing trailing = Trailing.over(ranges.stream().map(Duration::millis).toList());
          trailing = excluding ? trailing.excludingCurrent() : trailing;
          trailing =
              immediate ? trailing.immediately().withAllowedLateness(millis(lateness)) : trailing;
          check(
              random,
              kind,
              script,
              lateness,
              trailing.perKey(Members.either(random)),
              (arrivals, expected) -> {
                for (int i = 0; i < arrivals.size(); i++) {
                  long time = arrivals.get(i).time();
                  long last = excluding ? time - 1 : time;
                  List<Arrival<Long>> seen =
                      immediate && kind != Timing.Kind.BATCH
                          ? arrivals.subList(0, i + 1)
                          : arrivals;
                  List<List<Long>> answers =
                      ranges.stream()
                          .map(range -> Script.sortedValues(between(seen, time - range, last)))
                          .toList();
                  expected.add(time, KV.of(arrivals.get(i).value(), answers));
                }
              });
        });
  }

  @Test
  public void running() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long ttl = random.nextBoolean() ? Long.MAX_VALUE : 1 + random.nextInt(25);
          boolean immediate = random.nextBoolean();
          long lateness = immediate ? random.nextInt(30) : 0;
          Running running =
              ttl == Long.MAX_VALUE ? Running.withoutTtl() : Running.withTtl(millis(ttl));
          running =
              immediate ? running.immediately().withAllowedLateness(millis(lateness)) : running;
          check(
              random,
              kind,
              script,
              lateness,
              running.perKey(Members.either(random)),
              (arrivals, expected) -> {
                List<Arrival<Long>> run = new ArrayList<>();
                for (Arrival<Long> arrival :
                    immediate && kind != Timing.Kind.BATCH
                        ? arrivals
                        : Script.inEventOrder(arrivals)) {
                  if (run.stream().allMatch(earlier -> arrival.time() - earlier.time() >= ttl)) {
                    run.clear();
                  }
                  run.add(arrival);
                  expected.add(arrival.time(), KV.of(arrival.value(), Script.sortedValues(run)));
                }
              });
        });
  }

  @Test
  public void dedupe() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long within = 1L + random.nextInt(20);
          check(
              random,
              kind,
              script,
              0,
              Dedupe.within(millis(within)).perKey(),
              (arrivals, expected) -> {
                long lastKept = Integer.MIN_VALUE;
                for (Arrival<Long> arrival : Script.inEventOrder(arrivals)) {
                  if (arrival.time() - lastKept >= within) {
                    lastKept = arrival.time();
                    expected.add(lastKept, arrival.value());
                  }
                }
              });
        });
  }

  @Test
  public void timeoutOfSilence() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long after = 1L + random.nextInt(20);
          check(
              random,
              kind,
              script,
              0,
              Timeout.after(millis(after)).perKey(),
              (arrivals, expected) ->
                  WindowOracle.sessions(arrivals, value -> after, Integer.MAX_VALUE, 0)
                      .windows
                      .forEach(
                          w ->
                              expected.add(
                                  w.end(),
                                  new Timeout.Silence<>(
                                      Instant.ofEpochMilli(w.start()),
                                      Instant.ofEpochMilli(w.end() - after),
                                      Instant.ofEpochMilli(w.end()),
                                      Script.inEventOrder(w.events())
                                          .get(w.events().size() - 1)
                                          .value()))));
        });
  }

  @Test
  public void timeoutOfStarts() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long after = 1L + random.nextInt(random.nextBoolean() ? 20 : 900);
          long endEvery = 2L + random.nextInt(random.nextBoolean() ? 5 : 200);
          check(
              random,
              kind,
              script,
              0,
              Timeout.after(millis(after))
                  .perKey(value -> value % 3 != 0, value -> value % endEvery == 0),
              (arrivals, expected) -> {
                for (Arrival<Long> start : arrivals) {
                  List<Arrival<Long>> inTime =
                      between(arrivals, start.time(), start.time() + after);
                  if (start.value() % 3 != 0
                      && inTime.stream().noneMatch(end -> end.value() % endEvery == 0)) {
                    expected.add(start.time() + after, start.value());
                  }
                }
              });
        });
  }

  @Test
  public void topRanks() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          int n = 1 + random.nextInt(3);
          check(
              random,
              kind,
              script,
              0,
              TopRanks.upTo(n).perKey((a, b) -> Long.compare(a % 4, b % 4)),
              (arrivals, expected) -> {
                for (Arrival<Long> arrival : arrivals) {
                  long rank =
                      1
                          + between(arrivals, arrival.time(), arrival.time()).stream()
                              .filter(other -> other.value() % 4 > arrival.value() % 4)
                              .count();
                  if (rank <= n) {
                    expected.add(arrival.time(), KV.of(arrival.value(), rank));
                  }
                }
              });
        });
  }

  @Test
  public void intervalJoin() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          int scale = random.nextInt(4) == 0 ? 200 : 8;
          long lower = random.nextLong(-scale, scale + 1L);
          long upper = lower + random.nextInt(scale);
          boolean keepsUnmatched = random.nextBoolean();
          List<Arrival<Sides<Long, Long>>> sided = sided(script, random);
          IntervalJoin join = IntervalJoin.between(millis(lower), millis(upper));
          PerKey<String, Sides<Long, Long>, Sides<Long, Long>> step =
              (keepsUnmatched ? join.left() : join).perKey();
          var played =
              new Simulator<>(step, Sides.coder(VarLongCoder.of(), VarLongCoder.of()), kind, random)
                  .play(sided);
          long[] unmatched = {0};
          compare(
              played,
              sided,
              0,
              (arrivals, expected) -> {
                for (Arrival<Sides<Long, Long>> left :
                    arrivals.stream().filter(a -> a.value().hasLeft()).toList()) {
                  List<Long> rights =
                      between(arrivals, left.time() + lower, left.time() + upper).stream()
                          .map(Arrival::value)
                          .filter(Sides::hasRight)
                          .map(Sides::right)
                          .toList();
                  rights.forEach(
                      right -> expected.add(left.time(), Sides.both(left.value().left(), right)));
                  unmatched[0] += rights.isEmpty() ? 1 : 0;
                  if (rights.isEmpty() && keepsUnmatched) {
                    expected.add(left.time(), left.value());
                  }
                }
              });
          assertThat(played.unmatchedCount(), is(unmatched[0]));
        });
  }

  private static List<Arrival<Sides<Long, Long>>> sided(List<Arrival<Long>> script, Random random) {
    List<Arrival<Sides<Long, Long>>> sided = new ArrayList<>();
    for (Arrival<Long> arrival : script) {
      Sides<Long, Long> value =
          random.nextBoolean() ? Sides.ofLeft(arrival.value()) : Sides.ofRight(arrival.value());
      sided.add(new Arrival<>(arrival.key(), arrival.event().withValue(value)));
    }
    return sided;
  }

  @Test
  public void asOfJoin() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          boolean bounded = random.nextInt(3) > 0;
          int scale = random.nextInt(4) == 0 ? 300 : 12;
          long upper = bounded && random.nextBoolean() ? -random.nextInt(scale) : 0;
          long lower = bounded ? upper - random.nextInt(scale) : Integer.MIN_VALUE;
          List<Arrival<Sides<Long, Long>>> sided = sided(script, random);
          sided.replaceAll(
              arrival -> {
                Position finer = arrival.event().position().withNanos(random.nextInt(2));
                return new Arrival<>(arrival.key(), arrival.event().withPosition(finer));
              });
          AsOfJoin join =
              bounded ? AsOfJoin.between(millis(lower), millis(upper)) : AsOfJoin.latest();
          Simulator<Sides<Long, Long>, Sides<Long, Long>> played =
              new Simulator<>(
                      join.<String, Long, Long>perKey(),
                      Sides.coder(VarLongCoder.of(), VarLongCoder.of()),
                      kind,
                      random)
                  .play(sided);
          compare(
              played,
              sided,
              0,
              (arrivals, expected) -> {
                for (Arrival<Sides<Long, Long>> left :
                    arrivals.stream().filter(a -> a.value().hasLeft()).toList()) {
                  Sides<Long, Long> result = left.value();
                  for (Arrival<Sides<Long, Long>> other :
                      Script.inEventOrder(
                          between(arrivals, left.time() + lower, left.time() + upper))) {
                    if (other.value().hasRight() && nanosOf(other) <= nanosOf(left)) {
                      result = Sides.both(result.left(), other.value().right());
                    }
                  }
                  expected.add(left.time(), result);
                }
              });
          assertThat(
              played.unmatchedCount(),
              is(played.finals.stream().filter(f -> !f.value().getValue().hasRight()).count()));
        });
  }

  private static long nanosOf(Arrival<?> arrival) {
    return arrival.time() * 1_000_000 + arrival.event().position().nanos();
  }

  @Test
  public void alert() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long hold = random.nextBoolean() ? 0 : random.nextInt(30);
          long silence = random.nextBoolean() ? Long.MAX_VALUE : 1 + random.nextInt(20);
          long breakEvery = 2L + random.nextInt(12);
          Alert alert = Alert.after(millis(hold));
          alert = silence == Long.MAX_VALUE ? alert : alert.resolvingAfter(millis(silence));
          check(
              random,
              kind,
              script,
              0,
              alert.perKey(value -> value % breakEvery != 0),
              (arrivals, expected) -> {
                List<Arrival<Long>> events = Script.inEventOrder(arrivals);
                for (int from = 0, to = 0;
                    from < events.size();
                    from = to = Math.max(to, from + 1)) {
                  while (to < events.size()
                      && events.get(to).value() % breakEvery != 0
                      && (to == from
                          || events.get(to).time() - events.get(to - 1).time() < silence)) {
                    to++;
                  }
                  expectNotices(events, from, to, hold, silence, expected);
                }
              });
        });
  }

  /** The notices of the run of events from {@code from} up to {@code to}. */
  private static void expectNotices(
      List<Arrival<Long>> events, int from, int to, long hold, long silence, Expected expected) {
    Instant since = Instant.ofEpochMilli(events.get(from).time());
    List<Arrival<Long>> held =
        between(events.subList(from, to), since.getMillis() + hold, Long.MAX_VALUE);
    if (held.isEmpty()) {
      return;
    }
    expected.add(held.get(0).time(), new Notice<>(Status.FIRING, since, held.get(0).value()));
    Arrival<Long> last = events.get(to - 1);
    if (to < events.size() && events.get(to).time() - last.time() < silence) {
      Arrival<Long> next = events.get(to);
      expected.add(next.time(), new Notice<>(Status.RESOLVED, since, next.value()));
    } else if (silence != Long.MAX_VALUE) {
      expected.add(last.time() + silence, new Notice<>(Status.RESOLVED, since, last.value()));
    }
  }

  /** Counts events, and reports the count 5 after the last one, unless that one cancelled it. */
  private static final class CountAndReport implements KeyedFn<String, Long, Long, String> {
    @Override
    public void onEvent(Long value, Context<String, Long, String> context) {
      context.setState(context.state() == null ? 1 : context.state() + 1);
      if (value % 3 == 0) {
        context.cancelTimer("report");
      } else {
        context.setEventTimer("report", context.timestamp().plus(millis(5)));
      }
    }

    @Override
    public void onTimer(String name, TimeDomain domain, Context<String, Long, String> context) {
      context.output(name + " " + context.state());
    }
  }

  @Test
  public void keyedProcess() {
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          long ttl = 6L + random.nextInt(20);
          check(
              random,
              kind,
              script,
              0,
              KeyedProcess.withTtl(millis(ttl))
                  .perKey(new CountAndReport(), VarLongCoder.of(), StringUtf8Coder.of()),
              (arrivals, expected) -> {
                List<Arrival<Long>> ordered = Script.inEventOrder(arrivals);
                long count = 0;
                for (int i = 0; i < ordered.size(); i++) {
                  long time = ordered.get(i).time();
                  count = i > 0 && time - ordered.get(i - 1).time() >= ttl ? 1 : count + 1;
                  boolean replaced =
                      i + 1 < ordered.size() && ordered.get(i + 1).time() <= time + 5;
                  if (ordered.get(i).value() % 3 != 0 && !replaced) {
                    expected.add(time + 5, "report " + count);
                  }
                }
              });
        });
  }

  private static <O> void check(
      Random random,
      Timing.Kind kind,
      List<Arrival<Long>> script,
      long lateness,
      PerKey<String, Long, O> step,
      BiConsumer<List<Arrival<Long>>, Expected> naive) {
    compare(
        new Simulator<>(step, VarLongCoder.of(), kind, random).play(script),
        script,
        lateness,
        naive);
  }

  private static <V, O> void compare(
      Simulator<V, O> run,
      List<Arrival<V>> script,
      long lateness,
      BiConsumer<List<Arrival<V>>, Expected> naive) {
    List<String> expected = new ArrayList<>();
    Script.takenByKey(script, lateness)
        .forEach(
            (key, arrivals) ->
                naive.accept(
                    arrivals, (time, result) -> expected.add(time + " " + KV.of(key, result))));
    assertThat(
        Script.lines(run.finals, result -> result.time() + " " + result.value()),
        is(Script.lines(expected)));
    assertThat(
        Script.lines(run.late, late -> late.value().getValue().value()),
        is(Script.lines(Script.tooLate(script, lateness))));
  }

  private static <V> List<Arrival<V>> between(List<Arrival<V>> arrivals, long first, long last) {
    return arrivals.stream()
        .filter(arrival -> first <= arrival.time() && arrival.time() <= last)
        .toList();
  }
}
