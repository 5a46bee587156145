package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.in;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Sum;
import org.junit.Test;

/** A step on a portable runner, whose watermark is only what its timers have proved. */
public class PortableWatermarkTest {
  private static final Aggregate TENS = Aggregate.fixed(millis(10));

  @Test
  public void neitherAnEventsTimeNorAHintClosesAWindow() {
    Simulator<Long, WindowResult<Long>> run = portable(TENS, new Random(1));
    run.advanceSourceWatermark(500);
    send(run, 1);
    send(run, 1_000);
    run.hint(500);
    send(run, 2);
    assertThat(run.finals, is(empty()));
    assertThat(run.late, is(empty()));
    run.advanceWatermark(501);
    assertThat(sums(run), contains("3"));
  }

  @Test
  public void idleShardsLetTheWatermarkThroughAndJudgeByItAfterARestore() {
    Simulator<Long, WindowResult<Long>> run = portable(TENS, new Random(1));
    run.advanceWatermark(100);
    assertThat(run.outputWatermark(), is(100L));
    run.restore(TENS.perKey(Sum.ofLongs()));
    send(run, 5);
    assertThat(
        Script.lines(run.late, late -> WindowOracle.describe(late.value().getValue())),
        contains("5 LATE 100"));
  }

  /** The simulator also checks that no result comes behind the watermark that the step let out. */
  @Test
  public void howeverFarTheProofsTrailEachEventIsInItsWindowOrTrulyLate() {
    Script.forAll(
        200,
        (random, kind, unused) -> {
          List<Script.Arrival<Long>> script = Script.random(random, false);
          Aggregate windows = TENS.withAllowedLateness(millis(random.nextInt(2) * 7L));
          Simulator<Long, WindowResult<Long>> run =
              portable(windows, random).withTrailingSearch().play(script);

          List<Long> late = run.late.stream().map(e -> e.value().getValue().value()).toList();
          assertThat(late, everyItem(is(in(Script.tooLate(script, 0)))));
          Map<String, Long> expected = new TreeMap<>();
          for (Script.Arrival<Long> arrival : script) {
            if (!late.contains(arrival.value())) {
              long start = Math.floorDiv(arrival.time(), 10) * 10;
              expected.merge(arrival.key() + " " + start, arrival.value(), Long::sum);
            }
          }
          assertThat(
              Script.lines(
                  run.finals,
                  result -> {
                    WindowResult<Long> window = result.value().getValue();
                    return result.value().getKey()
                        + " "
                        + window.startMillis()
                        + "="
                        + window.value();
                  }),
              is(Script.lines(List.copyOf(expected.entrySet()))));
        });
  }

  private static Simulator<Long, WindowResult<Long>> portable(Aggregate windows, Random random) {
    return new Simulator<>(
        windows.perKey(Sum.ofLongs()),
        VarLongCoder.of(),
        Timing.Kind.LIVE,
        RunnerKind.PORTABLE,
        random);
  }

  private static void send(Simulator<Long, ?> run, long time) {
    run.send("a", Event.live(time, time, Position.of(0, time)));
    run.flush();
  }

  private static List<String> sums(Simulator<Long, WindowResult<Long>> run) {
    return Script.lines(run.finals, result -> result.value().getValue().value());
  }
}
