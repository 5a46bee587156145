package dev.mullion.cli;

import dev.mullion.run.BeamOptions;
import java.util.List;
import java.util.Locale;

/** What to do about running out of memory, which depends on where the job runs. */
final class MemoryAdvice {
  private static final String WORKERS =
      "give Flink's TaskManagers more with taskmanager.memory.process.size, or fewer slots each";

  private static final String KEPT =
      "Lookup tables, and the values that exact percentiles, count(DISTINCT) and collect keep, must fit in the heap";

  private MemoryAdvice() {}

  /**
   * The whole message.
   *
   * @param ownsProcess false where Flink's own client or JobManager runs the job jar
   * @param inWorker whether the failure may be a worker's, rather than surely this process's
   */
  static String message(String why, List<String> arguments, boolean ownsProcess, boolean inWorker) {
    return "out of memory (" + why + "); " + fix(arguments, ownsProcess, inWorker);
  }

  private static String fix(List<String> arguments, boolean ownsProcess, boolean inWorker) {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    String moreHeap =
        "give Java more than its %d MB, as in MULLION_OPTS=-Xmx%dg"
            .formatted(megabytes, 2 * (megabytes / 1024 + 1));
    if (arguments.isEmpty() || !arguments.get(0).equals("run")) {
      return moreHeap;
    }
    if (runner(arguments).contains("direct")) {
      return "add --runner=FlinkRunner, which streams large inputs, as bin/mullion does with no --runner, or "
          + moreHeap;
    }
    if (!usesFlink(arguments)) {
      return moreHeap + ". " + KEPT + "; for a live job's state, add --runner=FlinkRunner";
    }
    String master = valueOf("--flinkMaster=", arguments);
    if (!ownsProcess) {
      return WORKERS + "; if the job had not started, give the process that submits it more";
    }
    if (!master.isEmpty() && !master.matches("\\[\\w+]")) {
      return inWorker ? WORKERS : moreHeap;
    }
    return moreHeap + ", or lower --parallelism. " + KEPT;
  }

  static boolean usesFlink(List<String> arguments) {
    return runner(arguments).contains("flink");
  }

  private static String runner(List<String> arguments) {
    String named = valueOf("--runner=", arguments);
    return named.isEmpty() ? BeamOptions.defaultRunner().toLowerCase(Locale.ROOT) : named;
  }

  private static String valueOf(String option, List<String> arguments) {
    return arguments.stream()
        .filter(argument -> argument.startsWith(option))
        .map(argument -> argument.substring(option.length()).toLowerCase(Locale.ROOT))
        .reduce("", (earlier, later) -> later);
  }
}
