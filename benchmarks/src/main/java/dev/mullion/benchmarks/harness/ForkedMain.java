package dev.mullion.benchmarks.harness;

import dev.mullion.benchmarks.Workloads;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The entry point of a measured JVM. */
public final class ForkedMain {
  private ForkedMain() {}

  static List<String> argumentsFor(Trial run) {
    BenchmarkSettings settings = run.settings();
    return List.of(
        run.workload(),
        run.contender(),
        String.valueOf(settings.seconds()),
        String.valueOf(settings.scale()),
        settings.home().toString());
  }

  public static void main(String[] args) {
    var settings =
        new BenchmarkSettings(
            Double.parseDouble(args[2]), Double.parseDouble(args[3]), Path.of(args[4]), List.of());
    Trial run = new Trial(settings, args[0], args[1]);
    int status = 0;
    try {
      Workloads.named(run.workload()).contender(run.contender()).runHere(run);
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(ForkedMain.class).error("The run failed", e);
      status = 1;
    }
    // Flink's threads would keep the JVM alive.
    System.exit(status);
  }
}
