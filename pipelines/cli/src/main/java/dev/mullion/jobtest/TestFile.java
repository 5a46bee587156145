package dev.mullion.jobtest;

import dev.mullion.job.Parameters;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import dev.mullion.jobfile.JobFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a {@code NAME.test.yaml}: which job, under which parameters, and its tests. */
final class TestFile {
  private static final Pattern SUFFIX = Pattern.compile("\\.test(\\.ya?ml)$");

  private TestFile() {}

  static boolean isOne(Path path) {
    return SUFFIX.matcher(path.toString()).find();
  }

  static Path besideJob(Path job) {
    return Path.of(job.toString().replaceFirst("(\\.ya?ml)?$", ".test.yaml"));
  }

  static List<Scenario> read(Path file) {
    Settings settings =
        YamlFile.read(file, Parameters.none()).settings().only("job", "params", "env", "tests");
    Path jobFile =
        settings
            .find("job")
            .map(Setting::path)
            .orElseGet(() -> Path.of(SUFFIX.matcher(file.toString()).replaceFirst("$1")));

    // The real environment is left out, so that a test means the same on every machine and needs
    // no secret. A variable that the test does not give stands for its own name.
    Map<String, String> environment = texts(settings, "env");
    Parameters parameters =
        new Parameters(texts(settings, "params"), name -> environment.getOrDefault(name, name));
    JobFile job = JobFile.load(jobFile, parameters);

    Setting tests = settings.require("tests");
    if (tests.settings().entries().isEmpty()) {
      throw tests.invalid("is empty; give each test a name and a list of moves");
    }
    List<Scenario> scenarios =
        tests.settings().entries().values().stream()
            .map(test -> new Scenario(file, job, test))
            .toList();
    parameters.refuseUnused();
    return scenarios;
  }

  private static Map<String, String> texts(Settings settings, String key) {
    Map<String, String> texts = new HashMap<>();
    settings
        .find(key)
        .ifPresent(
            found ->
                found.settings().entries().forEach((name, value) -> texts.put(name, value.text())));
    return texts;
  }
}
