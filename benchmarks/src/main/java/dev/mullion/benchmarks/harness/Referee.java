package dev.mullion.benchmarks.harness;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** Runs a workload's contenders in turn, and compares the results of those that should agree. */
public final class Referee {
  private final BenchmarkSettings settings;
  private final int repeats;
  private final PrintWriter progress;

  public Referee(BenchmarkSettings settings, int repeats, PrintWriter progress) {
    this.settings = settings;
    this.repeats = repeats;
    this.progress = progress;
  }

  public Outcome judge(Workload workload, List<Contender> contenders) throws InterruptedException {
    Map<String, List<Measurement>> runs = new HashMap<>();
    List<String> failures = new ArrayList<>();
    List<Contender> standing = new ArrayList<>(contenders);
    // Contenders alternate, so that a drift in the machine's speed reaches all of them.
    for (int repeat = 0; repeat < repeats; repeat++) {
      for (Contender contender : List.copyOf(standing)) {
        try {
          Measurement measurement = measure(workload, contender);
          runs.computeIfAbsent(contender.name(), name -> new ArrayList<>()).add(measurement);
        } catch (InterruptedException e) {
          throw e;
        } catch (Exception e) {
          failures.add(contender.name() + ": " + e);
          progress.printf("%s/%s failed: %s%n", workload.name(), contender.name(), e);
          standing.remove(contender);
          runs.remove(contender.name());
        }
      }
    }
    return compare(workload, standing, runs, failures);
  }

  /** Compares each run with the same repeat of the first contender that has the same question. */
  private static Outcome compare(
      Workload workload,
      List<Contender> contenders,
      Map<String, List<Measurement>> runs,
      List<String> failedRuns) {
    List<String> failures = new ArrayList<>(failedRuns);
    Map<String, Long> agreed = new HashMap<>();
    Map<Object, String> firstAsked = new HashMap<>();
    for (Contender contender : contenders) {
      String name = contender.name();
      String first = firstAsked.putIfAbsent(contender.question(), name);
      if (first == null) {
        continue;
      }
      List<Measurement> ours = runs.getOrDefault(name, List.of());
      List<Measurement> theirs = runs.getOrDefault(first, List.of());
      try {
        for (int i = 0; i < ours.size(); i++) {
          long results = ours.get(i).checksums().requireAgreementWith(theirs.get(i).checksums());
          agreed.merge(name, results, Math::max);
          agreed.merge(first, results, Math::max);
        }
      } catch (IllegalStateException e) {
        agreed.remove(name);
        failures.add(name + " against " + first + ": " + e.getMessage());
      }
    }
    return new Outcome(workload, runs, agreed, failures);
  }

  private Measurement measure(Workload workload, Contender contender) throws Exception {
    Trial run = new Trial(settings, workload.name(), contender.name());
    FileUtils.deleteDirectory(run.scratch().toFile());
    Files.createDirectories(run.scratch());
    long started = System.nanoTime();
    Measurement measurement = contender.measure(run);
    progress.printf(
        Locale.ROOT,
        "%s/%s: %,.2f %s (%.0f s) %s%n",
        workload.name(),
        contender.name(),
        measurement.figure(),
        workload.unit(),
        (System.nanoTime() - started) / 1e9,
        measurement.remark());
    FileUtils.deleteDirectory(run.scratch().toFile());
    return measurement;
  }
}
