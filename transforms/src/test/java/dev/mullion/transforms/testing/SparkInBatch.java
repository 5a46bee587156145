package dev.mullion.transforms.testing;

import static org.junit.Assume.assumeFalse;

import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PValue;

/** Runs a batch on Spark, and skips the test of a stream, which is refused there. */
public final class SparkInBatch extends PipelineRunner<PipelineResult> {
  private SparkInBatch() {}

  public static SparkInBatch fromOptions(PipelineOptions options) {
    return new SparkInBatch();
  }

  /** They name the runner, which is on the class path only under its profile. */
  public static PipelineOptions sparkOptions() {
    return PipelineOptionsFactory.fromArgs(
            "--runner=SparkRunner", "--sparkMaster=local[2]", "--enableSparkMetricSinks=false")
        .create();
  }

  @Override
  public PipelineResult run(Pipeline pipeline) {
    pipeline.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public void visitValue(PValue value, TransformHierarchy.Node producer) {
            assumeFalse(
                "Spark runs only batches",
                value instanceof PCollection<?> collection
                    && collection.isBounded() == PCollection.IsBounded.UNBOUNDED);
          }
        });
    PipelineResult result = PipelineRunner.fromOptions(sparkOptions()).run(pipeline);
    result.waitUntilFinish();
    return result;
  }
}
