package dev.mullion.transforms.runner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import java.util.List;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.runners.flink.TestFlinkRunner;
import org.junit.Test;

public class RunnerKindTest {
  private static final String RUNNERS = "org.apache.beam.runners.";

  @Test
  public void onlyRunnersKnownToShowTheWatermarkAreAskedForIt() {
    assertThat(RunnerKind.of(DirectRunner.class.getName(), true), is(RunnerKind.DIRECT));
    assertThat(RunnerKind.of(FlinkRunner.class.getName(), true), is(RunnerKind.CLASSIC));
    assertThat(RunnerKind.of(TestFlinkRunner.class.getName(), true), is(RunnerKind.CLASSIC));
    for (String other :
        List.of(
            RUNNERS + "dataflow.DataflowRunner",
            RUNNERS + "portability.PortableRunner",
            RUNNERS + "prism.PrismRunner",
            "com.example.DirectRunner")) {
      assertThat(other, RunnerKind.of(other, true), is(RunnerKind.PORTABLE));
    }
  }

  @Test
  public void sparkTakesOnlyBatches() {
    for (String spark :
        List.of("spark.SparkRunner", "spark.structuredstreaming.SparkStructuredStreamingRunner")) {
      assertThat(RunnerKind.of(RUNNERS + spark, false), is(RunnerKind.PORTABLE));
      assertThat(
          refusal(spark, true),
          allOf(containsString("event-time timers"), containsString("bounded input")));
    }
  }

  @Test
  public void aRunnerWithoutStateTakesNothing() {
    assertThat(
        refusal("twister2.Twister2Runner", false), containsString("Twister2Runner does not have"));
  }

  private static String refusal(String runner, boolean streams) {
    return assertThrows(
            IllegalArgumentException.class, () -> RunnerKind.of(RUNNERS + runner, streams))
        .getMessage();
  }
}
