package dev.mullion.cli;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The arguments of every command that takes a job: a picocli mixin. */
final class JobArguments implements HidesSecrets {
  @CommandLine.Parameters(index = "0", paramLabel = "JOB", description = "The job's YAML file.")
  private Path file = Path.of("");

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Gives one of the job's parameters a value. Repeat it for each.")
  private final Map<String, String> given = new LinkedHashMap<>();

  private @Nullable Parameters parameters;

  JobFile load() {
    parameters = new Parameters(given, System::getenv);
    return JobFile.load(file, parameters);
  }

  @Override
  public String redact(String text) {
    return parameters == null ? text : parameters.redactor().scrub(text);
  }
}
