package dev.mullion.transforms.combine;

import static dev.mullion.transforms.combine.AggregateFns.collect;
import static dev.mullion.transforms.combine.AggregateFns.first;
import static dev.mullion.transforms.combine.AggregateFns.last;
import static dev.mullion.transforms.combine.AggregateFns.median;
import static dev.mullion.transforms.combine.AggregateFns.sum;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Evictor;
import dev.mullion.transforms.Match;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.Triggered;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.testing.Runners;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

/** The values 20, 30 and 10 are at the times 1, 2 and 3, and arrive in another order. */
public class AggregateFnsPipelineTest {
  private static final Coder<Long> LONGS = VarLongCoder.of();
  private static final AggregateFn<Long, List<Object>> FN =
      AggregateFns.<Long>together(List.of(first(LONGS), last(LONGS), collect(LONGS), median()));
  private static final String ONE = "[20, 20, [20], 20]";
  private static final String TWO = "[20, 30, [20, 30], 25]";
  private static final String LAST_TWO = "[30, 10, [30, 10], 20]";
  private static final String ALL = "[20, 10, [20, 30, 10], 20]";

  @Rule public final transient TestPipeline pipeline = Runners.pipeline();

  @Test
  public void everyOperationTellsAnAggregateTheEventOrder() {
    Runners.keepInOrder(pipeline);
    PCollection<KV<String, Long>> in =
        pipeline.apply(
            TestStream.create(KvCoder.of(StringUtf8Coder.of(), LONGS))
                .addElements(at(3, 10), at(1, 20), at(2, 30))
                .advanceWatermarkToInfinity());
    Aggregate fixed = Aggregate.fixed(millis(10));
    Evictor<Long> allButFirst = events -> events.subList(1, events.size());
    expect(in, "fixed", fixed.perKey(FN), WindowResult::value, ALL);
    expect(in, "evicting", fixed.perKeyEvicting(allButFirst, FN), WindowResult::value, LAST_TWO);
    expect(in, "sessions", Aggregate.sessions(millis(5)).perKey(FN), WindowResult::value, ALL);
    expect(in, "running", Running.withoutTtl().perKey(FN), KV::getValue, ONE, TWO, ALL);
    expect(
        in,
        "trailing",
        Trailing.over(millis(1)).perKey(FN),
        it -> it.getValue().get(0),
        ONE,
        TWO,
        LAST_TWO);
    expect(
        in,
        "match",
        Match.<Long>pattern("a b c").perKey(FN.<Match.Taken<Long>>of(Match.Taken::value)),
        WindowResult::value,
        ALL);
    expect(in, "none", fixed.perKey(sum().<Long>of(it -> null)), WindowResult::value, "null");
    expectTexts(
        in.apply("triggered", Triggered.into(FixedWindows.of(millis(10))).perKey(FN)).output(),
        "triggered",
        it -> it,
        ALL);
    expectTexts(
        in.apply(Window.into(FixedWindows.of(millis(10))))
            .apply("beam", Combine.perKey(FN.withTimestamps(Instant::ofEpochMilli))),
        "beam",
        it -> it,
        "[10, 30, [10, 20, 30], 20]");
    pipeline.run();
  }

  @Test
  public void beamsCombineIsRefusedAnAggregateThatLacksItsTimes() {
    PCollection<KV<String, Long>> in = Pipeline.create().apply(Create.of(KV.of("key", 1L)));
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> in.apply(Combine.perKey(FN)))
            .getMessage(),
        containsString("withTimestamps"));
  }

  private static TimestampedValue<KV<String, Long>> at(long time, long value) {
    return TimestampedValue.of(KV.of("key", value), Instant.ofEpochMilli(time));
  }

  private static <O> void expect(
      PCollection<KV<String, Long>> in,
      String name,
      PerKey<String, Long, O> step,
      SerializableFunction<O, Object> shown,
      String... expected) {
    expectTexts(in.apply(name, step.withShards(1)).finals(), name, shown, expected);
  }

  private static <O> void expectTexts(
      PCollection<KV<String, O>> results,
      String name,
      SerializableFunction<O, Object> shown,
      String... expected) {
    PAssert.that(
            name,
            results.apply(
                name + ".text",
                MapElements.into(TypeDescriptors.strings())
                    .via(result -> String.valueOf(shown.apply(result.getValue())))))
        .containsInAnyOrder(expected);
  }
}
