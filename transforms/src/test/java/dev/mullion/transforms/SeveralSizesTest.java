package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;
import static org.joda.time.Duration.standardDays;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.Script.Arrival;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Months;
import org.junit.Test;

/** Several sizes under random disorder, panes and restores, beside {@link WindowOracle}. */
public class SeveralSizesTest {
  @Test
  public void eachSizeHasTheLastPartOfTheWindow() {
    Script.forAll(
        200,
        (random, kind, script) -> {
          int every = 1 + random.nextInt(6);
          int steps = 1 + random.nextInt(random.nextInt(4) == 0 ? 60 : 6);
          long size = (long) every * steps;
          int offset = random.nextInt(21) - 10;
          int fill = random.nextInt(3) == 0 ? random.nextInt(30) : 0;
          int lateness = random.nextBoolean() ? 0 : random.nextInt(35);
          List<Duration> sizes =
              random.longs(3, 1, steps + 1).mapToObj(count -> millis(count * every)).toList();
          Aggregate windows =
              Aggregate.sliding(millis(size))
                  .every(millis(every))
                  .withOffset(millis(offset))
                  .withFill(millis(fill))
                  .withAllowedLateness(millis(lateness));
          windows = random.nextBoolean() ? windows : windows.withEarlyPanesEvery(3);
          int variant = random.nextInt(4);
          int keep = variant == 0 ? 1 + random.nextInt(5) : Integer.MAX_VALUE;
          windows = variant == 0 ? windows.keepingLast(keep) : windows;
          windows = variant == 1 ? windows.discardingPanes() : windows;
          PerKey<String, Long, WindowResult<List<List<Long>>>> step =
              windows.withSizes(sizes.toArray(Duration[]::new)).perKey(Members.either(random));
          var run = new Simulator<>(step, VarLongCoder.of(), kind, random).play(script);
          WindowOracle oracle =
              WindowOracle.aligned(
                  script, time -> WindowOracle.sliding(time, size, every, offset), lateness, fill);
          List<String> expected =
              Script.lines(
                  oracle.windows,
                  window ->
                      List.of(
                          window.key(),
                          window.start(),
                          window.end(),
                          window.events().size(),
                          sizes.stream().map(part -> lastPart(window, part, keep)).toList()));
          assertThat(Script.lines(run.finals, result -> row(result.value())), is(expected));
          assertThat(applied(run.output(), variant == 1), is(expected));
          assertThat(
              Script.lines(run.late, event -> WindowOracle.describe(event.value().getValue())),
              is(Script.lines(oracle.late)));
        });
  }

  private static List<Long> lastPart(WindowOracle.Window window, Duration size, int keep) {
    List<Arrival<Long>> events =
        Script.inEventOrder(window.events()).stream()
            .filter(event -> event.time() >= window.end() - size.getMillis())
            .toList();
    return Script.sortedValues(events.subList(Math.max(0, events.size() - keep), events.size()));
  }

  /** What a reader of the panes ends with. */
  private static List<String> applied(
      List<Event<KV<String, WindowResult<List<List<Long>>>>>> panes, boolean adds) {
    TreeMap<String, KV<String, WindowResult<List<List<Long>>>>> table = new TreeMap<>();
    for (Event<KV<String, WindowResult<List<List<Long>>>>> pane : panes) {
      table.merge(
          pane.value().getKey() + " " + pane.time(),
          pane.value(),
          (old, next) -> adds ? KV.of(old.getKey(), sum(old.getValue(), next.getValue())) : next);
    }
    return Script.lines(List.copyOf(table.values()), SeveralSizesTest::row);
  }

  private static WindowResult<List<List<Long>>> sum(
      WindowResult<List<List<Long>>> old, WindowResult<List<List<Long>>> next) {
    List<List<Long>> sums = new ArrayList<>();
    for (int i = 0; i < old.value().size(); i++) {
      List<Long> both = new ArrayList<>(old.value().get(i));
      both.addAll(next.value().get(i));
      sums.add(both.stream().sorted().toList());
    }
    return next.withValue(sums);
  }

  private static Object row(KV<String, WindowResult<List<List<Long>>>> result) {
    WindowResult<?> window = result.getValue();
    return List.of(
        result.getKey(), window.startMillis(), window.endMillis(), window.count(), window.value());
  }

  @Test
  public void daysAndMonthsFollowTheCalendar() {
    ZoneId london = ZoneId.of("Europe/London");
    // The clocks went forward on 31 March, so that day had 23 hours.
    String[] times = {"2024-03-30T23:30:00Z", "2024-03-31T00:30:00Z", "2024-03-31T23:30:00Z"};
    assertThat(
        counts(
            Aggregate.sliding(standardDays(2))
                .every(standardDays(1))
                .inZone(london)
                .withSizes(standardDays(1), standardDays(2)),
            times),
        is("[[1, 1], [1, 2], [1, 2], [0, 1]]"));
    assertThat(
        counts(
            Aggregate.sliding(Months.TWO)
                .every(Months.ONE)
                .inZone(london)
                .withSizes(Months.ONE, Months.TWO),
            times),
        is("[[2, 2], [1, 3], [0, 1]]"));
  }

  private static String counts(SeveralSizes windows, String... times) {
    Simulator<Long, WindowResult<List<Long>>> run =
        new Simulator<>(
            windows.perKey(Sum.ofLongs()), VarLongCoder.of(), Timing.Kind.BATCH, new Random(0));
    for (String time : times) {
      run.send("key", Event.onTime(1L, Instant.parse(time).toEpochMilli(), Position.NONE));
    }
    return run.end().finals.stream().map(row -> row.value().getValue().value()).toList().toString();
  }

  @Test
  public void sizesThatCannotShareSlicesAreRefused() {
    Aggregate sliding = Aggregate.sliding(millis(12)).every(millis(4));
    assertRefused(
        () -> sliding.withSizes(millis(6)).validate(), "multiple of every (4ms), and 6ms is not");
    assertRefused(() -> sliding.withSizes(Months.ONE).validate(), "and 1mo is not");
    assertRefused(
        () -> sliding.withSizes(millis(16)).validate(), "must not exceed the window's own (12ms)");
    assertRefused(
        () -> Aggregate.fixed(millis(4)).withSizes(millis(4)).validate(), "for sliding windows");
  }

  private static void assertRefused(Runnable call, String message) {
    assertThat(
        assertThrows(IllegalArgumentException.class, call::run).getMessage(),
        containsString(message));
  }
}
