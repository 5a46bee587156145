package dev.mullion.benchmarks;

import static dev.mullion.benchmarks.StreamWorkloads.FIXED;
import static dev.mullion.benchmarks.StreamWorkloads.SLIDING;
import static dev.mullion.benchmarks.StreamWorkloads.THOUSAND_KEYS;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileContender;
import dev.mullion.benchmarks.file.FileJob;
import dev.mullion.benchmarks.file.MullionOnFiles;
import dev.mullion.benchmarks.file.StockBeamOnFiles;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.benchmarks.stream.Summation;
import java.time.Duration;
import java.util.List;

/** The workloads that time a whole process on a CSV file. */
final class FileWorkloads {
  private static final String UNIT = "rows/s";
  private static final String HEAP = "1g";

  /** The DirectRunner holds whole collections on the heap. */
  private static final String DIRECT_HEAP = "6g";

  private static final long DIRECT_ROWS = 2_000_000;

  private FileWorkloads() {}

  static List<Workload> throughput() {
    return List.of(directFixed(), directSliding());
  }

  static Workload spill() {
    var daily = new Summation.Sliding(Duration.ofDays(1), Duration.ofDays(1));
    var events = new Events(Integer.MAX_VALUE, 1000, Events.Shape.SHUFFLED);
    var job = new FileJob(daily, events, 15_000_000);
    return new Workload(
        "spill",
        "15M keys in one window, from a CSV file, in a 384 MiB heap",
        UNIT,
        List.of(
            new FileContender("mullion", MullionOnFiles.FLINK, job, "384m"),
            new FileContender("duckdb", new DuckDb(), job, HEAP)),
        List.of(Goal.reference("mullion", "duckdb")));
  }

  private static Workload directFixed() {
    var job = new FileJob(FIXED, THOUSAND_KEYS, DIRECT_ROWS);
    return new Workload(
        "direct-fixed",
        "fixed 1m, 2M CSV rows to a file on the DirectRunner, whole process",
        UNIT,
        List.of(
            new FileContender("mullion", MullionOnFiles.DIRECT, job, DIRECT_HEAP),
            new FileContender("beam", new StockBeamOnFiles(), job, DIRECT_HEAP),
            new FileContender("duckdb", new DuckDb(), job, HEAP)),
        List.of(Goal.atLeast(5, "mullion", "beam"), Goal.reference("mullion", "duckdb")));
  }

  /** Sliding over the whole file would take stock Beam far too long, so both read its start. */
  private static Workload directSliding() {
    var job = new FileJob(SLIDING, THOUSAND_KEYS, DIRECT_ROWS);
    var start = new FileJob(SLIDING, THOUSAND_KEYS, 100_000);
    return new Workload(
        "direct-sliding",
        "sliding 1h every 1m, 2M CSV rows and their first 100,000 on the DirectRunner, whole process",
        UNIT,
        List.of(
            new FileContender("mullion", MullionOnFiles.DIRECT, job, DIRECT_HEAP),
            new FileContender("duckdb", new DuckDb(), job, HEAP),
            new FileContender("mullion-start", MullionOnFiles.DIRECT, start, DIRECT_HEAP),
            new FileContender("beam-start", new StockBeamOnFiles(), start, DIRECT_HEAP)),
        List.of(
            Goal.atLeast(5, "mullion-start", "beam-start"), Goal.reference("mullion", "duckdb")));
  }
}
