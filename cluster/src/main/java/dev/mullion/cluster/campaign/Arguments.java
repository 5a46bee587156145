package dev.mullion.cluster.campaign;

import dev.mullion.cluster.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The command line, as {@link #USAGE} explains it. */
record Arguments(
    long seed, int faults, Path folder, @Nullable Plant plant, int patience, boolean auditOnly) {
  static final String USAGE =
      """
      usage: cluster/campaign [OPTION]...
        --seed N       decides the events, the sinks and the faults (1)
        --faults N     how many to inject; 8 gives each kind once (100)
        --folder PATH  for logs, rows and findings (cluster/target/campaign/seed-N)
        --plant NAME   also does real harm: lost-rows, lost-journal, skipped-input or repeated-input
        --patience N   slows the events, checkpoints and time limits N times, for a busy machine (1)
        --audit        starts nothing, and judges the rows in the folder again\
      """;

  static Arguments parse(String... words) throws ParseException {
    Options options = new Options().addOption(null, "audit", false, "");
    for (String name : List.of("seed", "faults", "folder", "plant", "patience")) {
      options.addOption(null, name, true, "");
    }
    CommandLine line = new DefaultParser().parse(options, words);
    if (!line.getArgList().isEmpty()) {
      throw new ParseException("this is no option: " + line.getArgList().get(0));
    }
    int seed = number(line, "seed", 1, 0);
    Path folder =
        line.hasOption("folder")
            ? Path.of(line.getOptionValue("folder")).toAbsolutePath()
            : Child.HOME.resolve("cluster/target/campaign/seed-" + seed);
    return new Arguments(
        seed,
        number(line, "faults", 100, 0),
        folder,
        line.hasOption("plant") ? plant(line.getOptionValue("plant")) : null,
        number(line, "patience", 1, 1),
        line.hasOption("audit"));
  }

  /** A time limit, given what it is on an idle machine. */
  Duration patient(int seconds) {
    return Duration.ofSeconds(seconds).multipliedBy(patience);
  }

  private static int number(CommandLine line, String name, int usual, int least)
      throws ParseException {
    String text = line.getOptionValue(name, String.valueOf(usual));
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
      throw new ParseException(
          "--%s takes a whole number from %d to 999999999, not %s".formatted(name, least, text));
    }
    return Integer.parseInt(text);
  }

  private static Plant plant(String name) throws ParseException {
    List<Plant> all = List.of(Plant.values());
    return all.stream()
        .filter(plant -> plant.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> new ParseException("--plant takes one of " + all + ", not " + name));
  }
}
