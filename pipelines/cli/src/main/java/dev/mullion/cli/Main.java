package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.jobtest.TestCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code mullion} command. */
@Command(
    name = "mullion",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    usageHelpWidth = 100,
    description = "Exact windowed analytics on files and streams.",
    subcommands = {
      InitCommand.class,
      RunCommand.class,
      CheckCommand.class,
      ExplainCommand.class,
      TestCommand.class,
      AdviseCommand.class,
    },
    footer = {
      "%nExamples:",
      "  mullion init orders.csv > job.yaml",
      "  mullion run conf/jobs/demo.yaml",
      "  mullion run --help",
      "%nExit status: 0 done, 1 the run failed, 2 the job or the arguments are wrong."
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Watchdog watchdog = Watchdog.start(List.of(args));
    // Java 17 encodes these by the locale, which under cron or in a container is ASCII.
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(watchdog.err(), true, UTF_8));
    System.setProperty(
        "org.slf4j.simpleLogger.defaultLogLevel",
        Objects.requireNonNullElse(System.getenv("MULLION_LOG"), "off"));
    LogManager.getLogManager().reset();
    watchdog.exit(execute(args, /* ownsProcess= */ true, failure -> {}));
  }

  /**
   * Runs a command, and returns its exit status. It never ends the process, which may be Flink's.
   */
  public static int execute(String... args) {
    return execute(args, failure -> {});
  }

  /** The same, and tells {@code failed} what went wrong, with its secrets not hidden. */
  public static int execute(String[] args, Consumer<Throwable> failed) {
    return execute(args, /* ownsProcess= */ false, failed);
  }

  private static int execute(String[] args, boolean ownsProcess, Consumer<Throwable> failed) {
    return new CommandLine(new Main())
        .setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setExecutionStrategy(
            parsed -> new Failures(List.of(args), ownsProcess).reporting(parsed, failed))
        .execute(args);
  }
}
