package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.Match.Taken;
import dev.mullion.transforms.Script.Arrival;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.values.KV;
import org.junit.Test;

/** Random patterns and streams beside {@link MatchOracle}, and the patterns that are refused. */
public class MatchTest {
  private static final int SEEDS = 800;
  private static final long NO_LIMIT = Long.MAX_VALUE;

  /** Spells its events in the order in which they were added. */
  private abstract static class Spelling<T> extends CombineFn<T, String, String> {
    @Override
    public String createAccumulator() {
      return "";
    }

    @Override
    public String mergeAccumulators(Iterable<String> texts) {
      return String.join("", texts);
    }

    @Override
    public String extractOutput(String text) {
      return text;
    }

    @Override
    public Coder<String> getAccumulatorCoder(CoderRegistry registry, Coder<T> input) {
      return StringUtf8Coder.of();
    }

    @Override
    public Coder<String> getDefaultOutputCoder(CoderRegistry registry, Coder<T> input) {
      return StringUtf8Coder.of();
    }
  }

  static final class Names extends Spelling<Taken<Long>> {
    @Override
    public String addInput(String text, Taken<Long> taken) {
      return text + taken.name() + taken.value();
    }
  }

  /** The last digits of the last two values. */
  private static final class LastTwo extends Spelling<Event<Long>> {
    @Override
    public String addInput(String text, Event<Long> event) {
      return text.substring(Math.max(0, text.length() - 1)) + event.value() % 10;
    }
  }

  private static boolean holds(long value, int salt, int percent) {
    return new Random((value + salt) * 0x9E3779B97F4A7C15L).nextInt(100) < percent;
  }

  @Test
  public void matchesAreThoseThatBacktrackingFinds() {
    int[] unjudged = {0};
    int[] matches = {0};
    Script.forAll(
        SEEDS,
        (random, kind, script) -> {
          try {
            matches[0] += check(random, kind, script);
          } catch (MatchOracle.TooSlow e) {
            unjudged[0]++;
          }
        });
    assertThat(unjudged[0], lessThan(matches[0] / 500));
    assertThat(matches[0], greaterThan(5 * SEEDS));
  }

  private static int check(Random random, Timing.Kind kind, List<Arrival<Long>> script) {
    MatchOracle oracle = new MatchOracle(random);
    long within =
        random.nextInt(4) == 0 ? NO_LIMIT : random.nextInt(random.nextBoolean() ? 20 : 400);
    int oftenA = random.nextBoolean() ? 97 : 60;
    int oftenB = random.nextBoolean() ? 3 : 40;
    List<String> expected = new ArrayList<>();
    for (Map.Entry<String, List<Arrival<Long>>> key : Script.takenByKey(script, 0).entrySet()) {
      List<Arrival<Long>> events = Script.inEventOrder(key.getValue());
      List<Long> values = events.stream().map(Arrival::value).toList();
      List<Long> times = events.stream().map(Arrival::time).toList();
      for (MatchOracle.Found found :
          oracle.matches(
              times,
              within,
              (name, i) ->
                  switch (name) {
                    case "a" -> holds(values.get(i), 0, oftenA);
                    case "b" -> holds(values.get(i), 1_000, oftenB);
                    case "c" -> i > 0 && values.get(i) % 10 > values.get(i - 1) % 10;
                    default -> true;
                  })) {
        StringBuilder text = new StringBuilder();
        int next = found.first();
        for (String name : found.names()) {
          text.append(name).append(values.get(next++));
        }
        long last = times.get(next - 1);
        WindowResult<String> match =
            WindowResult.of(
                times.get(found.first()),
                last,
                text.toString(),
                found.names().size(),
                WindowResult.Pane.ON_TIME);
        expected.add(last + " " + KV.of(key.getKey(), match));
      }
    }
    Match<Long> match;
    try {
      match = Match.pattern(oracle.text());
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage(), containsString("would never give a result"));
      assertThat(oracle.text(), expected, is(List.of()));
      return 0;
    }
    assertThat(Match.pattern(match.patternText()).patternText(), is(match.patternText()));
    for (String name : match.names()) {
      match =
          switch (name) {
            case "a" -> match.define(name, value -> holds(value, 0, oftenA));
            case "b" -> match.define(name, value -> holds(value, 1_000, oftenB));
            case "c" ->
                match.define(
                    name,
                    new LastTwo(),
                    (value, two) -> two.length() == 2 && two.charAt(1) > two.charAt(0));
            default -> match;
          };
    }
    match = within == NO_LIMIT ? match : match.within(millis(within));
    Simulator<Long, WindowResult<String>> run =
        new Simulator<>(match.perKey(new Names()), VarLongCoder.of(), kind, random).play(script);
    assertThat(
        oracle.text() + " within " + within,
        Script.lines(run.finals, result -> result.time() + " " + result.value()),
        is(Script.lines(expected)));
    assertThat(
        Script.lines(run.late, late -> late.value().getValue().value()),
        is(Script.lines(Script.tooLate(script, 0))));
    return expected.size();
  }

  /** A matcher that went back, or began again at each start, would not finish these. */
  @Test
  public void longRunsThatNearlyMatchAreReadOnce() {
    int events = 100_000;
    Map<String, Integer> results = Map.of("(a+)+ b", 0, "(a | a a)* b", 0, "a+ b | a", events);
    results.forEach(
        (pattern, count) -> {
          Match<Long> match =
              Match.<Long>pattern(pattern).define("b", value -> false).within(millis(events / 2));
          Simulator<Long, WindowResult<Long>> run =
              new Simulator<>(
                      match.perKey(Count.combineFn()),
                      VarLongCoder.of(),
                      Timing.Kind.BATCH,
                      new Random(1))
                  .withMeanBundleSize(10_000);
          for (long i = 0; i < events; i++) {
            run.send("key", Event.onTime(i, i, Position.of(0, i)));
          }
          assertThat(pattern, run.end().finals.size(), is(count));
        });
  }

  @Test
  public void mistakesAreNamed() {
    Map.of(
            "",
            "ends, where it needs a name",
            "a (b",
            "ends, where it needs )",
            "a**",
            "has '*' at character 3",
            "a | | b",
            "has '|' at character 5",
            "a{3,2}",
            "m (2) must be at least 1 and at least n (3)",
            "a{0}",
            "m (0) must be at least 1",
            "((a{20}){20}){20}",
            "1,000 names at most",
            "a{99999999999999999999}",
            "1,000 names at most",
            "(".repeat(100_000),
            "50 deep at most",
            "a*?",
            "would never give a result")
        .forEach(
            (pattern, message) ->
                assertThat(
                    assertThrows(IllegalArgumentException.class, () -> Match.pattern(pattern))
                        .getMessage(),
                    containsString(message)));
    assertThat(
        assertThrows(
                IllegalArgumentException.class, () -> Match.pattern("a b").define("c", any -> true))
            .getMessage(),
        containsString("the pattern's names are a, b"));
  }
}
