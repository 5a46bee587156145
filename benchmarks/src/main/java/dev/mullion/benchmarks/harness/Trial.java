package dev.mullion.benchmarks.harness;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of one contender, as both the measuring JVM and the measured one see it. */
public record Trial(BenchmarkSettings settings, String workload, String contender) {
  public static final int PARALLELISM = 2;
  public static final String DEFAULT_HEAP = "3g";

  /** A folder that is empty when the run starts, and is kept only if the run fails. */
  public Path scratch() {
    return settings.workFolder().resolve(workload + "." + contender);
  }

  /** Starts a fresh JVM that calls the contender's {@link Contender#runHere}. */
  public MeasuredProcess fork(String heap) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions(heap));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.add(ForkedMain.class.getName());
    command.addAll(ForkedMain.argumentsFor(this));
    return new MeasuredProcess(new ProcessBuilder(command), log());
  }

  /** Starts {@code bin/mullion}, with the same JVM options as {@link #fork}. */
  public MeasuredProcess mullion(String heap, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(settings.home().resolve("bin/mullion").toString());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("MULLION_OPTS", String.join(" ", jvmOptions(heap)));
    return new MeasuredProcess(builder, log());
  }

  /** Forks, waits, and returns what the forked JVM {@linkplain #report reported}. */
  public Measurement forkAndCollect()
      throws IOException, InterruptedException, ClassNotFoundException {
    try (MeasuredProcess child = fork(DEFAULT_HEAP)) {
      child.awaitSuccess();
      try (var in = new ObjectInputStream(Files.newInputStream(reportFile()))) {
        return ((Measurement) in.readObject()).withResident(child.peakResident());
      }
    }
  }

  /** Hands a measurement from the forked JVM to {@link #forkAndCollect}. */
  public void report(Measurement measurement) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(reportFile()))) {
      out.writeObject(measurement);
    }
  }

  private List<String> jvmOptions(String heap) {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "-XX:MetaspaceSize=256m",
                "-XX:+ExitOnOutOfMemoryError",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + scratch()));
    options.addAll(settings.jvmOptions());
    return options;
  }

  private Path reportFile() {
    return scratch().resolve("measurement.bin");
  }

  private Path log() {
    return scratch().resolve("output.log");
  }
}
