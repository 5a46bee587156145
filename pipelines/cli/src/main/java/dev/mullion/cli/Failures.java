package dev.mullion.cli;

import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;

/** Turns whatever a command throws into one message and an exit status. */
final class Failures {
  private final List<String> arguments;
  private final boolean ownsProcess;

  Failures(List<String> arguments, boolean ownsProcess) {
    this.arguments = arguments;
    this.ownsProcess = ownsProcess;
  }

  /** What the user is told, and the exit status. */
  record Verdict(String message, int status) {}

  /** Runs the command that was parsed, and reports its failure. */
  int reporting(ParseResult parsed, Consumer<Throwable> failed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException | OutOfMemoryError | StackOverflowError e) {
      List<CommandLine> commands = parsed.asCommandLineList();
      CommandLine command = commands.get(commands.size() - 1);
      UnaryOperator<String> redact =
          Stream.concat(
                  Stream.of(command.<Object>getCommand()), command.getMixins().values().stream())
              .filter(HidesSecrets.class::isInstance)
              .<UnaryOperator<String>>map(job -> ((HidesSecrets) job)::redact)
              .findFirst()
              .orElse(UnaryOperator.identity());
      if (System.getenv("MULLION_LOG") != null) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        command.getErr().println(redact.apply(trace.toString()));
      }
      failed.accept(e);
      Verdict verdict = judge(e);
      command.getErr().println(redact.apply(verdict.message()));
      return verdict.status();
    }
  }

  Verdict judge(Throwable failure) {
    if (failure instanceof StackOverflowError) {
      return new Verdict(
          "a value of the job nests too deeply to be read; look for a long run of brackets",
          ExitCode.USAGE);
    }
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    return find(chain, JobException.class)
        .map(message -> new Verdict(message, ExitCode.USAGE))
        .orElseGet(() -> new Verdict(describe(chain), ExitCode.SOFTWARE));
  }

  private String describe(List<Throwable> chain) {
    boolean inWorker = !(chain.get(0) instanceof OutOfMemoryError);
    return find(chain, OutOfMemoryError.class)
        .map(why -> MemoryAdvice.message(why, arguments, ownsProcess, inWorker))
        .or(() -> find(chain, RunException.class))
        .orElseGet(() -> describeCause(chain.get(chain.size() - 1)));
  }

  private static String describeCause(Throwable cause) {
    if (cause instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    }
    if (cause instanceof NoSuchFileException missing) {
      return missing.getFile() + ": no such file or folder";
    }
    if (cause instanceof FileSystemException refused && refused.getReason() != null) {
      return refused.getFile() + ": " + refused.getReason();
    }
    return "the run failed: " + cause + "\nFor the details, run it again with MULLION_LOG=warn.";
  }

  /** The message of a {@code type} in the chain, or of the stand-in that Flink sends for one. */
  private static Optional<String> find(List<Throwable> chain, Class<? extends Throwable> type) {
    String prefix = type.getName() + ": ";
    for (Throwable link : chain) {
      String message = String.valueOf(link.getMessage());
      if (type.isInstance(link)) {
        return Optional.of(message);
      }
      if (message.startsWith(prefix)) {
        return Optional.of(message.substring(prefix.length()));
      }
    }
    return Optional.empty();
  }
}
