package dev.mullion.transforms;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.store.CellId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

/** A restored step, to which the runner's watermark comes again only after a while. */
public class RestoreTest {
  private static final PerKey<String, Long, WindowResult<Long>> TENS =
      Aggregate.fixed(millis(10)).perKey(Sum.ofLongs());

  /** A shard as format 1 stored it, with events of key a at 12 and 25 and the watermark at 15. */
  private static final Map<String, String> IN_EVENT_TIME =
      Map.of(
          "0100", "02b498959554dabd7701260126001e0200040204260c02c4010000",
          "0101", "66697865642077696e646f77206f662031306d7320696e205a2c203220736861726473",
          "0402010161", "01280000000214020c0128",
          "03040400", "1900000000000000140200020802010161021913000000000000000c030802010161");

  /** The same events in processing time, both of which arrived at 12. */
  private static final Map<String, String> IN_PROCESSING_TIME =
      Map.of(
          "0100",
          "02b76ab3d09709ec3e01eedfe78bf4a6e22001eedfe78bf4a6e220011a180000020202180002d0010000",
          "0101",
          "66697865642077696e646f77206f662031306d7320696e205a2c20696e2070726f63657373696e672074696d652c203220736861726473",
          "03040200",
          "0c000000000000001600080201016101000c000c0c00000000000000160008020101610100190019");

  @Test
  public void anEventBehindTheRestoredWatermarkIsLateInAShardThatNeverSawIt() {
    Simulator<Long, WindowResult<Long>> run = live(TENS, 1);
    run.advanceWatermark(100);
    run.restore(TENS);
    send(run, 5);
    send(run, 105);
    run.flush();
    // The first watermark to arrive has already passed the event that was on time.
    run.advanceWatermark(200);

    assertThat(sums(run.end()), contains("105"));
    assertThat(late(run), contains("5 LATE 100"));
  }

  @Test
  public void anEventBehindOnlyItsOwnSourcesWatermarkIsTaken() {
    Simulator<Long, WindowResult<Long>> run = live(TENS, 1);
    run.advanceSourceWatermark(100);
    run.restore(TENS);
    send(run, 55);
    run.flush();
    run.advanceWatermark(50);

    assertThat(sums(run.end()), contains("55"));
    assertThat(run.late, is(empty()));
  }

  @Test
  public void howeverLongTheWatermarkTakesTheResultsAreThoseOfAnUnbrokenRun() {
    List<PerKey<String, Long, ?>> steps =
        List.of(
            TENS,
            Aggregate.sliding(millis(20))
                .every(millis(5))
                .withAllowedLateness(millis(7))
                .perKey(Sum.ofLongs()),
            Aggregate.sessions(millis(6)).perKey(Sum.ofLongs()),
            Aggregate.count(3).perKey(Sum.ofLongs()),
            Running.withoutTtl()
                .immediately()
                .withAllowedLateness(millis(5))
                .perKey(Sum.ofLongs()));
    Script.forAll(
        100,
        (random, kind, unused) -> {
          List<Script.Arrival<Long>> script = Script.random(random, false);
          PerKey<String, Long, ?> step = steps.get(random.nextInt(steps.size()));
          assertThat(
              outcome(withRestores(step, script, random)), is(outcome(live(step, 1).play(script))));
        });
  }

  @Test
  public void formatOneOpensWhole() throws CoderException {
    Simulator<Long, WindowResult<Long>> run = restored(TENS, IN_EVENT_TIME);
    run.restoreWatermarkTimer(0, 19);
    send(run, 3);
    send(run, 17);

    assertThat(sums(run.end()), contains("25", "29"));
    assertThat(late(run), contains("3 LATE 15"));
  }

  @Test
  public void formatOneOpensWholeInProcessingTime() throws CoderException {
    Simulator<Long, WindowResult<Long>> run = restored(TENS.inProcessingTime(), IN_PROCESSING_TIME);
    send(run, 100);
    run.flush();
    run.advanceWallClock(20);

    assertThat(sums(run), contains("137"));
  }

  @Test
  public void aLaterFormatIsRefused() throws CoderException {
    Simulator<Long, WindowResult<Long>> run = restored(TENS, Map.of("0100", "06"));
    send(run, 17);

    assertThat(
        assertThrows(IllegalStateException.class, run::flush).getMessage(),
        containsString("has format 3"));
  }

  /**
   * Restores now and then, also while it waits. The step hears no watermark from a restore until
   * well after the next event that is behind the restored one.
   */
  private static <O> Simulator<Long, O> withRestores(
      PerKey<String, Long, O> step, List<Script.Arrival<Long>> script, Random random) {
    Simulator<Long, O> run = live(step, random.nextLong());
    boolean waiting = false;
    for (Script.Arrival<Long> arrival : script) {
      if (waiting && random.nextInt(10) > 0) {
        run.advanceSourceWatermark(arrival.watermark());
      } else {
        run.advanceWatermark(arrival.watermark());
        waiting = false;
      }
      if (arrival.time() < arrival.watermark() && random.nextBoolean()) {
        run.restore(step);
        waiting = true;
      }
      run.send(
          arrival.key(), Event.live(arrival.value(), arrival.time(), arrival.event().position()));
    }
    return run.end();
  }

  private static Simulator<Long, WindowResult<Long>> restored(
      PerKey<String, Long, WindowResult<Long>> step, Map<String, String> cells)
      throws CoderException {
    Simulator<Long, WindowResult<Long>> run = live(step, 1);
    HexFormat hex = HexFormat.of();
    for (Map.Entry<String, String> cell : cells.entrySet()) {
      CellId id = CoderUtils.decodeFromByteArray(CellId.coder(), hex.parseHex(cell.getKey()));
      run.state().get(0).put(id, hex.parseHex(cell.getValue()));
    }
    run.restore(step);
    return run;
  }

  private static List<List<String>> outcome(Simulator<Long, ?> run) {
    return List.of(Script.lines(run.finals, result -> result.value()), late(run));
  }

  private static List<String> sums(Simulator<Long, WindowResult<Long>> run) {
    return Script.lines(run.finals, result -> result.value().getValue().value());
  }

  private static List<String> late(Simulator<Long, ?> run) {
    return Script.lines(run.late, late -> WindowOracle.describe(late.value().getValue()));
  }

  private static <O> Simulator<Long, O> live(PerKey<String, Long, O> step, long seed) {
    return new Simulator<>(
        step,
        VarLongCoder.of(),
        Timing.Kind.LIVE,
        seed % 2 == 0 ? RunnerKind.DIRECT : RunnerKind.CLASSIC,
        new Random(seed));
  }

  private static void send(Simulator<Long, ?> run, long time) {
    run.send("a", Event.live(time, time, Position.of(0, time)));
  }
}
