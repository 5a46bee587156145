package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.peers.StockBeamEngine;
import java.math.BigDecimal;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;

/**
 * {@code TextIO}, {@code Window.into} and {@code Combine} on a DirectRunner that checks nothing.
 */
public final class StockBeamOnFiles implements FileEngine {
  @Override
  public void runHere(FileJob job, Trial run) {
    DirectOptions options = PipelineOptionsFactory.as(DirectOptions.class);
    options.setRunner(DirectRunner.class);
    options.setTargetParallelism(Trial.PARALLELISM);
    options.setEnforceImmutability(false);
    options.setEnforceEncodability(false);

    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(TextIO.read().from(job.input(run.settings()).toString()))
        .apply(ParDo.of(new Parse()))
        .apply(Window.into(StockBeamEngine.windows(job.windows())))
        .apply(Combine.perKey(new CountAndTotal()))
        .apply(ParDo.of(new Format()))
        .apply(Window.into(new GlobalWindows()))
        .apply(
            // Left to choose, the DirectRunner takes longer to shard the output than to compute it.
            TextIO.write()
                .to(FileEngine.output(run).resolve("totals").toString())
                .withNumShards(1));
    pipeline.run().waitUntilFinish();
  }

  /** Gives a user with one order and its amount in cents. */
  private static final class Parse extends DoFn<String, KV<String, KV<Long, Long>>> {
    @ProcessElement
    public void process(@Element String line, OutputReceiver<KV<String, KV<Long, Long>>> out) {
      if (line.startsWith("ts,")) {
        return;
      }
      String[] cells = line.split(",", -1);
      long time = FileJob.TIME.parse(cells[0], java.time.Instant::from).toEpochMilli();
      long cents = new BigDecimal(cells[2]).movePointRight(2).longValueExact();
      out.outputWithTimestamp(KV.of(cells[1], KV.of(1L, cents)), Instant.ofEpochMilli(time));
    }
  }

  private static final class CountAndTotal extends Combine.BinaryCombineFn<KV<Long, Long>> {
    @Override
    public KV<Long, Long> apply(KV<Long, Long> left, KV<Long, Long> right) {
      return KV.of(left.getKey() + right.getKey(), left.getValue() + right.getValue());
    }
  }

  private static final class Format extends DoFn<KV<String, KV<Long, Long>>, String> {
    @ProcessElement
    public void process(
        @Element KV<String, KV<Long, Long>> user,
        IntervalWindow window,
        OutputReceiver<String> out) {
      out.output(
          String.join(
              ",",
              user.getKey(),
              window.start().toString(),
              window.end().toString(),
              user.getValue().getKey().toString(),
              BigDecimal.valueOf(user.getValue().getValue(), 2).toString()));
    }
  }
}
