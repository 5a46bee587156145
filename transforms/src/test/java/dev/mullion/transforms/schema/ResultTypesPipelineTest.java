package dev.mullion.transforms.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.testing.Runners;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.transforms.Convert;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class ResultTypesPipelineTest {
  static final Schema TOTAL = Schema.builder().addInt64Field("total").build();

  private static final TypeDescriptor<Late<Long>> LATE = new TypeDescriptor<>() {};

  @Rule public final TestPipeline pipeline = Runners.pipeline();

  /** Names no coder, though its accumulator and its output are Rows. */
  static final class TotalRow extends CombineFn<Long, Row, Row> {
    @Override
    public Row createAccumulator() {
      return total(0);
    }

    @Override
    public Row addInput(Row sum, Long value) {
      return total(sum.<Long>getValue(0) + value);
    }

    @Override
    public Row mergeAccumulators(Iterable<Row> sums) {
      Row merged = createAccumulator();
      for (Row sum : sums) {
        merged = addInput(merged, sum.getValue(0));
      }
      return merged;
    }

    @Override
    public Row extractOutput(Row sum) {
      return sum;
    }
  }

  private static Row total(long total) {
    return Row.withSchema(TOTAL).addValue(total).build();
  }

  private PCollection<KV<String, Long>> twoOnTimeAndOneLate() {
    Runners.keepInOrder(pipeline);
    return pipeline.apply(
        TestStream.create(KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of()))
            .addElements(at(1, 2), at(2, 3))
            .advanceWatermarkTo(Instant.ofEpochMilli(20))
            .addElements(at(3, 9))
            .advanceWatermarkToInfinity());
  }

  private static TimestampedValue<KV<String, Long>> at(long time, long value) {
    return TimestampedValue.of(KV.of("a", value), Instant.ofEpochMilli(time));
  }

  @Test
  public void mapElementsAfterAStepNeedsNoCoder() {
    Results<String, Long, WindowResult<Long>> sums =
        twoOnTimeAndOneLate().apply(Aggregate.fixed(millis(10)).perKey(Sum.ofLongs()));
    var result = WindowResult.of(0, 10, 5L, 2, WindowResult.Pane.ON_TIME);

    PAssert.that(
            sums.finals()
                .apply(
                    "Rekey",
                    MapElements.into(new TypeDescriptor<KV<Integer, WindowResult<Long>>>() {})
                        .via(sum -> KV.of(1, sum.getValue()))))
        .containsInAnyOrder(List.of(KV.of(1, result)));
    // This descriptor holds the test, which is not serializable.
    PAssert.that(
            sums.finals()
                .apply(
                    "Value",
                    MapElements.into(new TypeDescriptor<WindowResult<Long>>() {})
                        .via(KV::getValue)))
        .containsInAnyOrder(List.of(result));
    PCollection<Late<Long>> late =
        sums.late().apply("Unkey", MapElements.into(LATE).via(KV::getValue));
    assertThat(
        late.getSchema().getFieldNames(), contains("value", "eventTime", "watermark", "reason"));
    PAssert.that(
            late.apply(Convert.toRows())
                .apply(MapElements.into(TypeDescriptors.longs()).via(row -> row.getInt64("value"))))
        .containsInAnyOrder(9L);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aCombineFnMayReturnRows() {
    Results<String, Long, WindowResult<Row>> sums =
        twoOnTimeAndOneLate().apply(Aggregate.fixed(millis(10)).perKey(new TotalRow()));

    PAssert.that(sums.finals())
        .containsInAnyOrder(
            List.of(KV.of("a", WindowResult.of(0, 10, total(5), 2, WindowResult.Pane.ON_TIME))));
    pipeline.run().waitUntilFinish();
  }
}
