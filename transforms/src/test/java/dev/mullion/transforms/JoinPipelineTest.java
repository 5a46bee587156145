package dev.mullion.transforms;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.testing.Runners;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class JoinPipelineTest {
  private static final KvCoder<String, String> CODER =
      KvCoder.of(StringUtf8Coder.of(), NullableCoder.of(StringUtf8Coder.of()));

  @Rule public final transient TestPipeline pipeline = Runners.pipeline();

  private static TimestampedValue<KV<String, String>> at(long time, String value) {
    return TimestampedValue.of(KV.of("key", value), Instant.ofEpochMilli(time));
  }

  private static PCollection<String> pairs(
      String name, Results<String, Sides<String, String>, Sides<String, String>> joined) {
    return joined
        .output()
        .apply(
            name,
            MapElements.into(strings())
                .via(
                    pair -> {
                      Sides<String, String> sides = pair.getValue();
                      return sides.left()
                          + (sides.hasRight() ? " with " + sides.right() : " alone");
                    }));
  }

  @Test
  public void aNullValueIsNotAMissingSide() {
    PCollection<KV<String, String>> left =
        pipeline.apply(
            "Left", Create.timestamped(at(0, null), at(20, null), at(40, "a")).withCoder(CODER));
    PCollection<KV<String, String>> right =
        pipeline.apply("Right", Create.timestamped(at(19, "x"), at(39, null)).withCoder(CODER));

    PAssert.that(
            pairs(
                "Near",
                left.apply(IntervalJoin.between(millis(-5), millis(5)).left().perKey(right))))
        .containsInAnyOrder("null alone", "null with x", "a with null");
    PAssert.that(pairs("Latest", left.apply(AsOfJoin.latest().perKey(right))))
        .containsInAnyOrder("null alone", "null with x", "a with null");
    pipeline.run();
  }
}
