package dev.mullion.jobfile;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.S3Settings;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import dev.mullion.plan.JobPlan;
import dev.mullion.storage.S3Store;
import dev.mullion.transforms.PerKey;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * A job file, split into its parts. A {@link JobReader} reads what is inside them.
 *
 * @param sources each source's settings, by name, in the file's order; so too tables and steps
 * @param sinks the entries of {@code sinks} or, if there are none, one that prints the last step
 */
public record JobFile(
    Path file,
    Parameters parameters,
    ZoneId zone,
    OptionalInt shards,
    S3Store s3,
    Map<String, Settings> sources,
    Map<String, Settings> tables,
    Map<String, Settings> steps,
    List<Setting> sinks) {

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ -]*");

  public static JobFile load(Path file, Parameters parameters) {
    return of(YamlFile.read(file, parameters), file, parameters);
  }

  /** Reads {@code yaml} as if it were the content of {@code file}. */
  public static JobFile parse(String yaml, Path file, Parameters parameters) {
    return of(YamlFile.parse(yaml, file, parameters), file, parameters);
  }

  /**
   * A job whose sources are its caller's {@code inputs}. It need not list them, and those that it
   * lists must be among them.
   */
  public static JobFile withInputs(
      Setting root, Path file, Parameters parameters, List<String> inputs) {
    Settings job = sectionsOf(root, parameters);
    Map<String, Settings> sources =
        new LinkedHashMap<>(job.find("sources").map(JobFile::named).orElse(Map.of()));
    for (Settings source : sources.values()) {
      if (!inputs.contains(source.name())) {
        throw source.error(
            "no input is named \"%s\"; give one that name, or rename this source to one of: %s"
                .formatted(source.name(), String.join(", ", inputs)));
      }
    }
    for (String input : inputs) {
      if (!NAME.matcher(input).matches() || JobPlan.isSideStream(input)) {
        throw new JobException(
            "\"%s\" cannot name an input; use letters, digits, _ and -, and neither late nor rejected"
                .formatted(input));
      }
      named(YamlFile.parse("{\"" + input + "\": {}}", file, parameters))
          .forEach(sources::putIfAbsent);
    }
    job.require("steps", "{totals: {from: orders, window: {type: fixed, size: 1h}}}");
    return of(job, sources, file, parameters);
  }

  private static Settings sectionsOf(Setting root, Parameters parameters) {
    Settings job =
        root.settings()
            .only(
                "zone", "shards", "params", S3Settings.KEY, "sources", "tables", "steps", "sinks");
    job.find("params").map(Setting::settings).ifPresent(parameters::declare);
    return job;
  }

  private static JobFile of(Setting root, Path file, Parameters parameters) {
    Settings job = sectionsOf(root, parameters);
    Map<String, Settings> sources =
        named(job.require("sources", "{orders: {file: orders.csv, time: ts}}"));
    if (sources.isEmpty()) {
      throw job.require("sources").invalid("is empty; a job needs at least one");
    }
    return of(job, sources, file, parameters);
  }

  private static JobFile of(
      Settings job, Map<String, Settings> sources, Path file, Parameters parameters) {
    Map<String, Settings> steps = job.find("steps").map(JobFile::named).orElse(Map.of());
    for (Settings step : steps.values()) {
      if (sources.containsKey(step.name())) {
        throw step.error("\"" + step.name() + "\" names both a source and a step; rename one");
      }
    }

    List<String> names = List.copyOf((steps.isEmpty() ? sources : steps).keySet());
    String printLast = "[{from: \"" + names.get(names.size() - 1) + "\", stdout: true}]";
    Setting sinks = job.find("sinks").orElseGet(() -> YamlFile.parse(printLast, file, parameters));
    if (!sinks.isList() || sinks.list().isEmpty()) {
      throw sinks.error(
          "sinks must be a list of entries such as - {from: STEP, file: out.csv}; remove it to print the last step");
    }
    return new JobFile(
        file,
        parameters,
        job.find("zone").map(Setting::zone).orElse(ZoneOffset.UTC),
        job.find("shards").stream()
            .mapToInt(it -> (int) it.wholeNumber(1, PerKey.MAX_SHARDS))
            .findFirst(),
        S3Settings.read(job),
        sources,
        job.find("tables").map(JobFile::named).orElse(Map.of()),
        steps,
        sinks.list());
  }

  private static Map<String, Settings> named(Setting section) {
    Map<String, Settings> parts = new LinkedHashMap<>();
    for (Setting part : section.settings().entries().values()) {
      String name = part.name();
      if (name.equals(JobPlan.LATE) || name.equals(JobPlan.REJECTED)) {
        throw part.error(
            "\"%s\" is the name of the job's %s rows; choose another".formatted(name, name));
      }
      if (!NAME.matcher(name).matches()) {
        throw part.error("\"" + name + "\" cannot be a name; use letters, digits, _ and -");
      }
      parts.put(name, part.settings());
    }
    return parts;
  }
}
