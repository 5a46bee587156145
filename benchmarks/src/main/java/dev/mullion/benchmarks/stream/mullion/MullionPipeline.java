package dev.mullion.benchmarks.stream.mullion;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BeamEvents;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.flink.TunedFlink;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/** Runs a pipeline over the generated events with the settings that a live job gets by default. */
public final class MullionPipeline {
  private MullionPipeline() {}

  public static void run(
      Events events, Backend backend, Trial run, Consumer<PCollection<KV<Long, Long>>> steps)
      throws IOException {
    run(backend, run, pipeline -> steps.accept(BeamEvents.read(pipeline, events)));
  }

  static void run(Backend backend, Trial run, Consumer<Pipeline> builder) throws IOException {
    FlinkPipelineOptions options = PipelineOptionsFactory.as(FlinkPipelineOptions.class);
    options.setFlinkConfDir(backend.writeConfDir(run).toString());
    // Unlike a real live source, this one ends.
    options.setShutdownSourcesAfterIdleMs(0L);
    TunedFlink flink = TunedFlink.of(options, Timing.Kind.LIVE);

    Pipeline pipeline = Pipeline.create(options);
    builder.accept(pipeline);
    PipelineResult.State state = flink.run(pipeline).waitUntilFinish();
    if (state != PipelineResult.State.DONE) {
      throw new IllegalStateException("the job ended as " + state);
    }
  }

  /** Attaches the late output, on which nothing may come, and returns the results. */
  public static <V, O> PCollection<KV<Long, O>> output(Results<Long, V, O> results) {
    refuse(results.late());
    return results.output();
  }

  public static <T> void refuse(PCollection<T> late) {
    late.apply("Late", ParDo.of(new Refuse<>()));
  }

  static final class Refuse<T> extends DoFn<T, Void> {
    @ProcessElement
    @SuppressWarnings("DoNotCallSuggester") // Only Beam calls it.
    public void process(ProcessContext context) {
      throw new IllegalStateException("no generated event is late, yet: " + context.element());
    }
  }
}
