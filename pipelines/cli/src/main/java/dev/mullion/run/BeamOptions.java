package dev.mullion.run;

import dev.mullion.job.JobException;
import dev.mullion.source.read.AlignmentOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/**
 * The command line's options for Beam.
 *
 * @param given the names of those that the user gave
 * @param support for the runner that they choose
 * @param fresh whether {@code --fresh} was among them
 */
public record BeamOptions(
    PipelineOptions options, Set<String> given, RunnerSupport support, boolean fresh) {
  private static final String FRESH = "--fresh";
  private static final Pattern OPTION = Pattern.compile("--([^=]+)(?:=(.*))?", Pattern.DOTALL);
  private static final Pattern UNKNOWN =
      Pattern.compile("missing a property named '([^']*)'\\.(?: Did you mean (.*))?");

  /** Reads {@code all}, each {@code --name=value} or {@code --fresh}. */
  public static BeamOptions parse(List<String> all) {
    List<String> arguments = all.stream().filter(argument -> !argument.equals(FRESH)).toList();
    Set<String> given = new HashSet<>();
    String runner = defaultRunner();
    for (String argument : arguments) {
      Matcher option = OPTION.matcher(argument);
      if (!option.matches()) {
        throw new JobException(
            "unexpected argument \"%s\"; run takes one job, and Beam's options are written --name=value"
                .formatted(argument));
      }
      given.add(option.group(1));
      if (option.group(1).equals("runner") && option.group(2) != null) {
        runner = option.group(2);
      }
    }
    RunnerSupport support = supportFor(runner);
    PipelineOptionsFactory.register(AlignmentOptions.class);
    try {
      PipelineOptions options =
          PipelineOptionsFactory.fromArgs(arguments.toArray(String[]::new))
              .withValidation()
              .create();
      return new BeamOptions(options, Set.copyOf(given), support, all.contains(FRESH));
    } catch (IllegalArgumentException e) {
      throw new JobException(reword(e, support), e);
    }
  }

  /** The runner of a command that names none. bin/mullion sets the property. */
  public static String defaultRunner() {
    return System.getProperty("mullion.runner", "DirectRunner");
  }

  private static RunnerSupport supportFor(String runner) {
    String simpleName = runner.substring(runner.lastIndexOf('.') + 1);
    List<String> known = new ArrayList<>();
    for (RunnerSupport support : ServiceLoader.load(RunnerSupport.class)) {
      if (support.runner().equalsIgnoreCase(simpleName)
          || support.runner().equalsIgnoreCase(simpleName + "Runner")) {
        return support;
      }
      known.add(support.runner());
    }
    throw new JobException(
        "the runner \"%s\" is not on the class path, which has %s; bin/mullion has LocalRunner, DirectRunner and FlinkRunner"
            .formatted(runner, known.isEmpty() ? "none" : String.join(" and ", known)));
  }

  private static String reword(IllegalArgumentException e, RunnerSupport support) {
    Matcher unknown = UNKNOWN.matcher(String.valueOf(e.getMessage()));
    if (!unknown.find()) {
      return "a Beam option is wrong: " + e.getMessage();
    }
    String fix =
        unknown.group(2) != null
            ? "did you mean " + unknown.group(2)
            : "see mullion run --help, and add --runner=FlinkRunner for Flink's options";
    return "unknown option --%s for the %s; %s".formatted(unknown.group(1), support.runner(), fix);
  }
}
