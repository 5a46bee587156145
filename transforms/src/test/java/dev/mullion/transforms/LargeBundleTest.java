package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Sum;
import org.junit.Test;

/**
 * Bundles that pass the limits of combining before the shuffle, which small scripts never reach.
 */
public class LargeBundleTest {
  private static final int EVENTS = 150_000;
  private static final int WINDOW = 60_000;
  private static final int EVENTS_PER_WATERMARK = 70_000;

  @Test
  public void fewKeysFillTheirSpeculativeBatches() {
    check(3);
  }

  @Test
  public void keysPushOneAnotherOutOfTheCache() {
    check(10_000);
  }

  @Test
  public void keysAreTooManyToCombine() {
    check(1_000_000);
  }

  private static void check(int keys) {
    for (Timing.Kind kind : List.of(Timing.Kind.BATCH, Timing.Kind.REPLAY, Timing.Kind.FINITE)) {
      Random random = new Random(keys);
      List<Script.Arrival<Long>> script = script(keys, kind, random);
      Map<String, Long> sums = new HashMap<>();
      List<String> late = new ArrayList<>();
      for (Script.Arrival<Long> arrival : script) {
        long end = (Math.floorDiv(arrival.time(), WINDOW) + 1) * WINDOW;
        if (end <= arrival.watermark()) {
          late.add(arrival.key() + " " + arrival.time() + " " + arrival.value());
        } else {
          sums.merge(arrival.key() + " " + end, arrival.value(), Long::sum);
        }
      }

      PerKey<String, Long, WindowResult<Long>> step =
          Aggregate.fixed(millis(WINDOW)).perKey(Sum.ofLongs());
      var run =
          new Simulator<>(step, VarLongCoder.of(), kind, random)
              .withMeanBundleSize(Integer.MAX_VALUE)
              .play(script);

      assertThat(late.isEmpty(), is(kind == Timing.Kind.BATCH));
      assertThat(
          Script.lines(
              run.finals,
              result -> {
                WindowResult<Long> window = result.value().getValue();
                return result.value().getKey() + " " + window.endMillis() + "=" + window.value();
              }),
          is(Script.lines(List.copyOf(sums.entrySet()))));
      assertThat(
          Script.lines(
              run.late,
              report -> {
                Late<Long> event = report.value().getValue();
                return report.value().getKey()
                    + " "
                    + event.eventTime().getMillis()
                    + " "
                    + event.value();
              }),
          is(Script.lines(late)));
    }
  }

  /** A tenth of the events are far out of order, and one key is null. */
  private static List<Script.Arrival<Long>> script(int keys, Timing.Kind kind, Random random) {
    List<Script.Arrival<Long>> script = new ArrayList<>();
    for (long i = 0; i < EVENTS; i++) {
      long time = i - (random.nextInt(10) == 0 ? random.nextInt(2 * WINDOW) : 0);
      boolean unknown = kind == Timing.Kind.BATCH || i < EVENTS_PER_WATERMARK;
      long watermark = unknown ? Event.MIN_TIME : i - i % EVENTS_PER_WATERMARK;
      int key = random.nextInt(keys);
      script.add(
          new Script.Arrival<>(
              key == 0 ? null : "k" + key, new Event<>(i, time, Position.of(0, i), watermark)));
    }
    return script;
  }
}
