package dev.mullion.transforms.runner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;
import static org.junit.Assume.assumeTrue;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Triggered;
import dev.mullion.transforms.testing.Runners;
import dev.mullion.transforms.testing.SparkInBatch;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.junit.Test;

public class SparkRefusalPipelineTest {
  @Test
  public void aStreamIsRefusedWhenThePipelineIsBuilt() {
    assumeTrue(Runners.options().getRunner().equals(SparkInBatch.class));
    assertRefused(Aggregate.fixed(millis(10)).perKey(Sum.ofLongs()));
    assertRefused(Triggered.into(FixedWindows.of(millis(10))).perKey(Sum.ofLongs()));
  }

  private static void assertRefused(PTransform<PCollection<KV<String, Long>>, ?> step) {
    PCollection<KV<String, Long>> stream =
        Pipeline.create(SparkInBatch.sparkOptions())
            .apply(GenerateSequence.from(0))
            .apply(WithKeys.of("key"));
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> stream.apply(step)).getMessage(),
        containsString("which SparkRunner has only in batch"));
  }
}
