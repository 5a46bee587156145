package dev.mullion.transforms;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.testing.Runners;
import java.util.List;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class GloballyPipelineTest {
  @Rule public final transient TestPipeline pipeline = Runners.pipeline();

  private static TimestampedValue<Long> at(long time, long value) {
    return TimestampedValue.of(value, Instant.ofEpochMilli(time));
  }

  @Test
  public void allEventsShareOneKey() {
    Runners.keepInOrder(pipeline);
    PCollection<Long> amounts =
        pipeline.apply(
            TestStream.create(VarLongCoder.of())
                .addElements(at(1, 1), at(9, 2), at(10, 4))
                .advanceWatermarkTo(Instant.ofEpochMilli(15))
                .addElements(at(2, 8))
                .advanceWatermarkToInfinity());

    PlainResults<WindowResult<Long>, Late<Long>> sums =
        amounts.apply(Aggregate.fixed(millis(10)).globally(Sum.ofLongs()));
    PAssert.that(
            sums.finals()
                .apply(
                    "Sums",
                    MapElements.into(strings())
                        .via(sum -> sum.start().getMillis() + ": " + sum.value())))
        .containsInAnyOrder("0: 3", "10: 4");
    PAssert.that(
            sums.late()
                .apply("Late", MapElements.into(strings()).via(late -> late.value().toString())))
        .containsInAnyOrder("8");
    PAssert.that(amounts.apply(Running.withoutTtl().globally(Sum.ofLongs())).output())
        .containsInAnyOrder(List.of(KV.of(1L, 1L), KV.of(2L, 3L), KV.of(4L, 7L)));
    pipeline.run();
  }
}
