package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileContender;
import dev.mullion.benchmarks.file.FileEngine;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import java.nio.file.Files;

/** Measures a whole process, start-up included, in rows a second. */
public record PaymentsContender(String name, PaymentsEngine engine, Payments input, Query query)
    implements Contender {
  static final String HEAP = "1g";

  @Override
  public Object question() {
    return query;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    input.prepare(run.settings());
    Files.createDirectories(FileEngine.output(run));
    try (MeasuredProcess child = engine.start(input, query, HEAP, run)) {
      double seconds = child.awaitSuccess();
      return FileContender.measurement(
          Payments.rows(run.settings()),
          seconds,
          child,
          DuckDb.digest(FileEngine.output(run), engine.writesHeader(), query.columns));
    }
  }

  @Override
  public void runHere(Trial run) throws Exception {
    engine.runHere(input, query, run);
  }
}
