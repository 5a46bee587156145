package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import java.nio.file.Files;
import java.util.Locale;

/** Measures a whole process, start-up included, in rows a second. */
public record FileContender(String name, FileEngine engine, FileJob question, String heap)
    implements Contender {
  @Override
  public Measurement measure(Trial run) throws Exception {
    question.prepareInput(run.settings());
    Files.createDirectories(FileEngine.output(run));
    try (MeasuredProcess child = engine.start(question, heap, run)) {
      double seconds = child.awaitSuccess();
      return measurement(
          question.rows(run.settings()),
          seconds,
          child,
          DuckDb.digest(FileEngine.output(run), engine.writesHeader(), DuckDb.TOTALS));
    }
  }

  /** Of a process that has ended. */
  public static Measurement measurement(
      long rows, double seconds, MeasuredProcess child, Digest results) {
    return new Measurement(
        rows / seconds,
        Checksums.whole(results),
        Memory.ofProcess(child.peakResident()),
        String.format(Locale.ROOT, "%,d rows in %.1f s", rows, seconds));
  }

  @Override
  public void runHere(Trial run) throws Exception {
    engine.runHere(question, run);
  }
}
