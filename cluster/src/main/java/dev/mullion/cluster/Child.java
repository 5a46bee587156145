package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A process that writes to a log file and does not outlive this one. */
public final class Child implements AutoCloseable {
  /** The checkout. */
  public static final Path HOME =
      Path.of(System.getProperty("mullion.home")).toAbsolutePath().normalize();

  private static final Set<Child> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Child::killAll));
  }

  private final Process process;
  private final Path log;

  /** Starts {@code command} in the log's folder, adding its stdout and stderr to the log. */
  public Child(List<String> command, Map<String, String> environment, Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(log.toAbsolutePath().resolveSibling("").toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    this.process = builder.start();
    this.log = log;
    RUNNING.add(this);
  }

  /** The command for a JVM on the jars of {@code server}, which is kafka or flink. */
  static List<String> java(String server, String... arguments) {
    return javaOn(jarsOf(server), arguments);
  }

  /** The class path of {@code server}, which is kafka or flink. */
  public static String jarsOf(String server) {
    return HOME.resolve("cluster/target/lib").resolve(server) + "/*";
  }

  /** The command for a JVM on {@code classPath}. */
  public static List<String> javaOn(String classPath, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            // These JVMs are short-lived, and share a few cores.
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-cp",
            classPath));
    command.addAll(List.of(arguments));
    return command;
  }

  public static void killAll() {
    RUNNING.forEach(Child::close);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public Path log() {
    return log;
  }

  /** Freezes the process, as a long collection or a suspended machine would. */
  public void pause() throws IOException, InterruptedException {
    signal("STOP");
  }

  public void resume() throws IOException, InterruptedException {
    signal("CONT");
  }

  private void signal(String name) throws IOException, InterruptedException {
    // The shell's own kill, since a small system has no program of that name.
    new Child(List.of("sh", "-c", "kill -" + name + " " + pid()), Map.of(), log).succeed();
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  /** Waits for the process to end by itself. */
  int exitStatus() throws IOException, InterruptedException {
    if (!process.waitFor(Wait.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
      close();
      throw new IOException("a process did not end; it wrote:\n" + output());
    }
    RUNNING.remove(this);
    return process.exitValue();
  }

  /** Waits for the process to end well, and returns what it wrote. */
  public String succeed() throws IOException, InterruptedException {
    int status = exitStatus();
    if (status != 0) {
      throw new IOException("a process ended with status " + status + "; it wrote:\n" + output());
    }
    return output();
  }

  /** Throws if the process has ended, so that nobody waits for it in vain. */
  void requireAlive() {
    if (!process.isAlive()) {
      try {
        throw new IllegalStateException("a process has ended; it wrote:\n" + output());
      } catch (IOException e) {
        throw new IllegalStateException("a process has ended; see " + log, e);
      }
    }
  }

  /** As {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    RUNNING.remove(this);
  }
}
