package dev.mullion.benchmarks;

import dev.mullion.benchmarks.harness.BenchmarkSettings;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Outcome;
import dev.mullion.benchmarks.harness.Referee;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.report.MarkdownReport;
import dev.mullion.benchmarks.report.OverlapChart;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Measures Mullion beside its peers, and checks that their results agree.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:every target was met",
      "1:a run failed, or results differed",
      "2:the arguments are wrong",
      "3:a target was missed"
    })
public final class BenchmarkMain implements Callable<Integer> {
  private final Path home = Path.of(System.getProperty("mullion.home", "")).toAbsolutePath();
  private final CommandLine commandLine;

  @Parameters(
      paramLabel = "WORKLOAD[/CONTENDER]",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "What to run. Without any: the throughput workloads. `nexmark` is its queries, and `all` adds those and the checks.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "List the workloads and their contenders.")
  private boolean list;

  @Option(names = "--repeats", description = "Runs of each contender.")
  private int repeats = 3;

  @Option(names = "--seconds", description = "How long to measure a stream after its warm-up.")
  private double seconds = 10;

  @Option(names = "--scale", description = "Multiplies file sizes, growth sizes and the soak.")
  private double scale = 1;

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "An option for every measured JVM, such as a profiler's.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(names = "--output", description = "The folder for results.md and overlap.svg.")
  private Path output = home.resolve("benchmarks/target/results");

  private BenchmarkMain() {
    commandLine = new CommandLine(this);
  }

  public static void main(String[] args) {
    System.exit(new BenchmarkMain().commandLine.execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (list) {
      for (Workload workload : Workloads.all()) {
        List<String> contenders = workload.contenders().stream().map(Contender::name).toList();
        System.out.printf("%s: %s%n    %s%n", workload.name(), workload.description(), contenders);
      }
      return 0;
    }
    if (repeats < 1 || !(seconds > 0) || !(scale > 0)) {
      throw new ParameterException(commandLine, "--repeats, --seconds and --scale must be above 0");
    }
    var referee =
        new Referee(
            new BenchmarkSettings(seconds, scale, home, jvmOptions), repeats, commandLine.getErr());
    String command =
        "benchmarks/run " + String.join(" ", commandLine.getParseResult().originalArgs());
    List<Outcome> outcomes = new ArrayList<>();
    for (var chosen : choose().entrySet()) {
      Outcome outcome = referee.judge(chosen.getKey(), chosen.getValue());
      outcomes.add(outcome);
      // Written as it goes, so that an interrupted command leaves what it has measured.
      Files.createDirectories(output);
      Files.writeString(output.resolve("results.md"), MarkdownReport.of(command.strip(), outcomes));
      if (outcome.workload().name().equals(StreamWorkloads.OVERLAP) && !outcome.runs().isEmpty()) {
        OverlapChart.write(outcome, output.resolve("overlap.svg"));
      }
    }
    System.out.print(MarkdownReport.of(command.strip(), outcomes));
    OptionalDouble mean = NexmarkWorkloads.meanRatio(outcomes);
    mean.ifPresent(
        ratio ->
            System.out.printf(
                Locale.ROOT,
                "%nNexmark's geometric mean is %.2f; the target is %.0f.%n",
                ratio,
                NexmarkWorkloads.LEAST_MEAN));
    if (outcomes.stream().anyMatch(outcome -> !outcome.failures().isEmpty())) {
      return 1;
    }
    boolean meanIsLow = mean.isPresent() && mean.getAsDouble() < NexmarkWorkloads.LEAST_MEAN;
    return meanIsLow || outcomes.stream().anyMatch(Outcome::missesATarget) ? 3 : 0;
  }

  private Map<Workload, List<Contender>> choose() {
    Map<Workload, List<Contender>> chosen = new LinkedHashMap<>();
    if (names.isEmpty() || names.contains("all")) {
      for (Workload workload : names.isEmpty() ? Workloads.throughput() : Workloads.all()) {
        chosen.put(workload, workload.contenders());
      }
      return chosen;
    }
    try {
      for (String name : names) {
        if (name.equals(NexmarkWorkloads.NAME)) {
          NexmarkWorkloads.all()
              .forEach(query -> chosen.put(query, new ArrayList<>(query.contenders())));
          continue;
        }
        String[] parts = name.split("/", 2);
        Workload workload = Workloads.named(parts[0]);
        List<Contender> contenders = chosen.computeIfAbsent(workload, unused -> new ArrayList<>());
        (parts.length == 1 ? workload.contenders() : List.of(workload.contender(parts[1])))
            .stream().filter(contender -> !contenders.contains(contender)).forEach(contenders::add);
      }
    } catch (IllegalArgumentException e) {
      throw new ParameterException(commandLine, e.getMessage(), e);
    }
    return chosen;
  }
}
