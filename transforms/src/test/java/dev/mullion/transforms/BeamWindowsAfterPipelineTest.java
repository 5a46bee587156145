package dev.mullion.transforms;

import static org.joda.time.Duration.millis;

import dev.mullion.transforms.testing.Runners;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.Keys;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Counts a step's results in Beam's own windows of 100 ms, which drop what comes late. */
public class BeamWindowsAfterPipelineTest {
  private static final Aggregate TENS = Aggregate.fixed(millis(10));

  @Rule public final TestPipeline pipeline = Runners.pipeline();

  private TestStream.Builder<KV<String, Long>> script =
      TestStream.create(KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of()));

  @Before
  public void keepInOrder() {
    Runners.keepInOrder(pipeline);
  }

  @Test
  public void theWatermarkMovesBeforeTheFirstEvent() {
    watermark(1_000);
    event("a", 950);
    watermark(2_000);

    // Beam's own runner for Flink lets nothing hold the watermark before the first event.
    expectOfEachStepWithLateness(Runners.isClassicFlink() ? "a: 1 from 1000" : "a: 1 from 900");
  }

  @Test
  public void theWatermarkMovesBeforeAShardsFirstEvent() {
    event("a", 0);
    watermark(1_000);
    event("b", 950);
    watermark(2_000);

    expectOfEachStepWithLateness("a: 1 from 0", "b: 1 from 900");
  }

  @Test
  public void theInputMayHaveATriggerOfItsOwn() {
    event("a", 5);
    PCollection<KV<String, Long>> triggered =
        play()
            .apply(
                Window.<KV<String, Long>>into(new GlobalWindows())
                    .triggering(Repeatedly.forever(AfterPane.elementCountAtLeast(1)))
                    .withAllowedLateness(Duration.ZERO)
                    .discardingFiredPanes());

    PCollection<KV<String, WindowResult<Long>>> results =
        triggered.apply(TENS.withAllowedLateness(millis(100)).perKey(Sum.ofLongs())).finals();

    PAssert.that(results.apply(Keys.create())).containsInAnyOrder("a");
    Runners.assertNoStateIsLeft(pipeline.run());
  }

  @Test
  public void countWindowsPendingAtTheEndComeOutAtTheLastWatermark() {
    event("a", 1);
    event("a", 2);
    event("a", 3);
    watermark(500);
    watermark(1_000);
    event("b", 1_250);
    PCollection<KV<String, Long>> events = play();
    Aggregate pairs = Aggregate.count(2);

    expectOfEach(
        List.of(
            events.apply("Pairs", pairs.perKey(Sum.ofLongs())).finals(),
            events.apply("Sliding", Aggregate.count(3).every(2).perKey(Sum.ofLongs())).finals(),
            events.apply("Whole", pairs.perKeyWholeWindow(all -> 0L, VarLongCoder.of())).finals(),
            events.apply("Panes", pairs.withEarlyPanesEvery(5).perKey(Sum.ofLongs())).output()),
        "a: 1 from 0",
        "a: 1 from 1000",
        "b: 1 from 1200");
  }

  @Test
  public void resultsThatWaitForALaterWatermarkKeepTheirTimes() {
    watermark(0);
    event("a", 50);
    watermark(300);
    watermark(1_000);
    PCollection<KV<String, Long>> events = play();

    expectOfEach(
        List.of(
            events
                .apply("Timeout", Aggregate.count(2).withTimeout(millis(500)).perKey(Sum.ofLongs()))
                .finals(),
            events
                .apply("Join", IntervalJoin.between(millis(1), millis(500)).left().perKey(events))
                .finals()),
        "a: 1 from 0");
  }

  @Test
  public void theWatermarkRunsAheadOfAStepInProcessingTime() {
    if (!Runners.isFlink()) {
      // The DirectRunner's clock begins at the start of time, where a window cannot.
      script = script.advanceProcessingTime(millis(Long.MAX_VALUE / 1_000));
    }
    long farAhead = Instant.parse("3000-01-01T00:00Z").getMillis();
    watermark(farAhead);
    event("a", 0);
    watermark(farAhead + 1_000);
    PerKey<String, Long, WindowResult<Long>> sums = TENS.perKey(Sum.ofLongs());
    PCollection<KV<String, WindowResult<Long>>> results =
        play().apply("Sums", sums.inProcessingTime()).finals();

    PAssert.that(
            results
                .apply(Window.into(FixedWindows.of(millis(100))))
                .apply(Count.perKey())
                .apply(Values.create()))
        .containsInAnyOrder(1L);
    PAssert.that(results.apply("Offset", ParDo.of(new OffsetFromEnd()))).containsInAnyOrder(-1L);
    PAssert.that(results.apply("Next", TENS.perKey(Count.combineFn())).late()).empty();
    Runners.assertNoStateIsLeft(pipeline.run());
  }

  private void expectOfEachStepWithLateness(String... expected) {
    PCollection<KV<String, Long>> events = play();
    Aggregate sessions = Aggregate.sessions(millis(10));
    expectOfEach(
        List.of(
            events
                .apply("Fixed", TENS.withAllowedLateness(millis(100)).perKey(Sum.ofLongs()))
                .finals(),
            events
                .apply("Sessions", sessions.withAllowedLateness(millis(100)).perKey(Sum.ofLongs()))
                .finals(),
            events
                .apply("Running", Running.withoutTtl().immediately().perKey(Sum.ofLongs()))
                .finals()),
        expected);
  }

  /** Runs the pipeline. Each step's results are counted under a watermark of their own. */
  private void expectOfEach(List<PCollection<? extends KV<String, ?>>> steps, String... expected) {
    List<PCollection<String>> counts = new ArrayList<>();
    List<String> all = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      String name = "step " + i + ", ";
      counts.add(
          steps
              .get(i)
              .apply(
                  name + "keys",
                  MapElements.into(TypeDescriptors.strings()).via(result -> name + result.getKey()))
              .apply(name + "window", Window.into(FixedWindows.of(millis(100))))
              .apply(name + "count", Count.perElement())
              .apply(name + "describe", ParDo.of(new Describe())));
      Stream.of(expected).forEach(line -> all.add(name + line));
    }
    PAssert.that(PCollectionList.of(counts).apply(Flatten.pCollections())).containsInAnyOrder(all);
    Runners.assertNoStateIsLeft(pipeline.run());
  }

  private void event(String key, long time) {
    script = script.addElements(TimestampedValue.of(KV.of(key, 1L), Instant.ofEpochMilli(time)));
  }

  private void watermark(long time) {
    script = script.advanceWatermarkTo(Instant.ofEpochMilli(time));
  }

  private PCollection<KV<String, Long>> play() {
    return pipeline.apply(script.advanceWatermarkToInfinity());
  }

  private static final class Describe extends DoFn<KV<String, Long>, String> {
    @ProcessElement
    public void process(
        @Element KV<String, Long> count, IntervalWindow window, OutputReceiver<String> out) {
      out.output(
          "%s: %d from %d".formatted(count.getKey(), count.getValue(), window.start().getMillis()));
    }
  }

  private static final class OffsetFromEnd extends DoFn<KV<String, WindowResult<Long>>, Long> {
    @ProcessElement
    public void process(ProcessContext context) {
      context.output(context.timestamp().getMillis() - context.element().getValue().endMillis());
    }
  }
}
