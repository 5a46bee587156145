package dev.mullion.benchmarks.stream.mullion;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BeamLedgerFn;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.Summation;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.WindowResult;
import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/** The library as its users call it: a Beam element for each event in, and for each result out. */
public final class MullionEngine implements Engine {
  @Override
  public String title() {
    return "Mullion";
  }

  @Override
  public void run(Question question, Backend backend, Trial run) throws IOException {
    MullionPipeline.run(question.events(), backend, run, events -> answer(question, events));
  }

  private static void answer(Question question, PCollection<KV<Long, Long>> events) {
    if (question.operation() instanceof Summation.Trailing trailing) {
      Trailing ranges = Trailing.over(trailing.ranges().stream().map(MullionEngine::joda).toList());
      MullionPipeline.output(events.apply("Sum", ranges.perKey(Sum.ofLongs())))
          .apply("Sink", ParDo.of(new BeamLedgerFn<>(question, MullionEngine::fold)));
    } else {
      Aggregate windows = windows(question.operation());
      MullionPipeline.output(events.apply("Sum", windows.perKey(Sum.ofLongs())))
          .apply("Sink", ParDo.of(new BeamLedgerFn<>(question, WindowResult<Long>::value)));
    }
  }

  static Aggregate windows(Summation operation) {
    if (operation instanceof Summation.Sliding sliding) {
      return sliding.overlap() == 1
          ? Aggregate.fixed(joda(sliding.size()))
          : Aggregate.sliding(joda(sliding.size())).every(joda(sliding.every()));
    }
    if (operation instanceof Summation.Sessions sessions) {
      return Aggregate.sessions(joda(sessions.gap()));
    }
    Summation.Count count = (Summation.Count) operation;
    return Aggregate.count(count.size()).every(count.every());
  }

  private static long fold(KV<Long, List<Long>> answer) {
    long folded = 0;
    for (long sum : answer.getValue()) {
      folded = Summation.Trailing.fold(folded, sum);
    }
    return folded;
  }

  private static Duration joda(java.time.Duration duration) {
    return Duration.millis(duration.toMillis());
  }
}
