package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BeamEvents;
import dev.mullion.benchmarks.stream.BeamLedgerFn;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.Summation;
import java.io.IOException;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.joda.time.Duration;

/** Beam's own {@code Window.into} and {@code Combine}, with each of its Flink speed options on. */
public final class StockBeamEngine implements Engine {
  public static WindowFn<Object, IntervalWindow> windows(Summation.Sliding sliding) {
    Duration size = Duration.millis(sliding.size().toMillis());
    return sliding.overlap() == 1
        ? FixedWindows.of(size)
        : SlidingWindows.of(size).every(Duration.millis(sliding.every().toMillis()));
  }

  @Override
  public String title() {
    return "Stock Beam";
  }

  public static FlinkPipelineOptions options(Backend backend, Trial run) throws IOException {
    FlinkPipelineOptions options = PipelineOptionsFactory.as(FlinkPipelineOptions.class);
    options.setRunner(FlinkRunner.class);
    options.setFlinkMaster("[local]");
    options.setFlinkConfDir(backend.writeConfDir(run).toString());
    options.setParallelism(Trial.PARALLELISM);
    options.setCheckpointingInterval(Backend.CHECKPOINT_MILLIS);
    options.setShutdownSourcesAfterIdleMs(0L);
    options.setObjectReuse(true);
    options.setFasterCopy(true);
    options.setDisableMetrics(true);
    options.setMaxBundleSize(100_000L);

    return options;
  }

  @Override
  public void run(Question question, Backend backend, Trial run) throws IOException {
    Pipeline pipeline = Pipeline.create(options(backend, run));
    BeamEvents.read(pipeline, question.events())
        .apply(Window.into(windows((Summation.Sliding) question.operation())))
        .apply(Sum.longsPerKey())
        .apply(ParDo.of(new BeamLedgerFn<Long>(question, sum -> sum)));
    pipeline.run().waitUntilFinish();
  }

  /** The very first event updates all of its sliding windows. */
  @Override
  public long progressToSteadyState(Question question) {
    return 0;
  }
}
