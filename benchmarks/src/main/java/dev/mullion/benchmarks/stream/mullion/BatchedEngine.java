package dev.mullion.benchmarks.stream.mullion;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BeamEvents;
import dev.mullion.benchmarks.stream.BeamLedgerFn;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.engine.UnbatchFn;
import java.io.IOException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;

/** The library's windows as job files call them: live events in batches, not one to an element. */
public final class BatchedEngine implements Engine {
  @Override
  public String title() {
    return "Mullion, batched";
  }

  @Override
  public void run(Question question, Backend backend, Trial run) throws IOException {
    PerKey<Long, KV<Long, Long>, WindowResult<Long>> sums =
        MullionEngine.windows(question.operation()).perKey(new SumOfValues());
    MullionPipeline.run(
        backend,
        run,
        pipeline -> {
          BatchResults<Long, KV<Long, Long>, WindowResult<Long>> results =
              BeamEvents.readBatches(pipeline, question.events())
                  .apply("Sum", sums.batched(KV::getKey, VarLongCoder.of()));
          results.late().batches().apply("Late", ParDo.of(new MullionPipeline.Refuse<>()));
          results
              .finals()
              .batches()
              .apply("Results", ParDo.of(new UnbatchFn<KV<Long, WindowResult<Long>>>()))
              .setCoder(results.finals().valueCoder())
              .apply("Sink", ParDo.of(new BeamLedgerFn<>(question, WindowResult<Long>::value)));
        });
  }

  private static final class SumOfValues extends Combine.CombineFn<KV<Long, Long>, long[], Long> {
    @Override
    public long[] createAccumulator() {
      return new long[1];
    }

    @Override
    public long[] addInput(long[] sum, KV<Long, Long> event) {
      sum[0] += event.getValue();
      return sum;
    }

    @Override
    public long[] mergeAccumulators(Iterable<long[]> sums) {
      return Sum.ofLongs().mergeAccumulators(sums);
    }

    @Override
    public Long extractOutput(long[] sum) {
      return sum[0];
    }

    @Override
    public Coder<long[]> getAccumulatorCoder(CoderRegistry registry, Coder<KV<Long, Long>> input) {
      return Sum.ofLongs().getAccumulatorCoder(registry, VarLongCoder.of());
    }
  }
}
