package dev.mullion.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A measured process. Closing it ends the process if it still runs. */
public final class MeasuredProcess implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private final long startedAt = System.nanoTime();
  private final Process process;
  private final Path log;
  private final Thread killOnExit;
  private long peakResident = Memory.UNKNOWN;

  MeasuredProcess(ProcessBuilder builder, Path log) throws IOException {
    this.log = log;
    this.process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    this.killOnExit = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killOnExit);
  }

  /** Waits for the process to end with status 0, and returns the seconds since it started. */
  public double awaitSuccess() throws InterruptedException {
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      sampleResident();
      if (System.nanoTime() - startedAt > LIMIT.toNanos()) {
        throw failure("took over " + LIMIT.toMinutes() + " minutes");
      }
    }
    if (process.exitValue() != 0) {
      throw failure("ended with status " + process.exitValue());
    }
    return (System.nanoTime() - startedAt) / 1e9;
  }

  /** For a process that should run until it is closed. */
  public void requireAlive() {
    if (!process.isAlive()) {
      throw failure("ended early with status " + process.exitValue());
    }
    sampleResident();
  }

  public long pid() {
    return process.pid();
  }

  public long peakResident() {
    return peakResident;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killOnExit);
  }

  private void sampleResident() {
    try {
      for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
        if (line.startsWith("VmHWM:")) {
          peakResident = 1024 * Long.parseLong(line.replaceAll("\\D", ""));
        }
      }
    } catch (IOException e) {
      // The process has just ended, or this is not Linux: the last reading, if any, stands.
    }
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException("the process " + what + "; see " + log);
  }
}
