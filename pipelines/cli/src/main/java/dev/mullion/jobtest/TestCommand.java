package dev.mullion.jobtest;

import dev.mullion.job.JobException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code mullion test}. */
@Command(
    name = "test",
    description = "Runs the tests in NAME.test.yaml files, touching no real source or sink.",
    footer = {
      "%nA test sends events, moves the watermark and the clock, and lists the rows that each move",
      "must bring out. The exit status is 1 if any test fails.",
      "%nExamples:",
      "  mullion test conf/jobs",
      "  mullion test totals.test.yaml"
    })
public final class TestCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A test file, a job with one beside it, or a folder to search for them.")
  private List<Path> paths = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    // Every file is read first, so that a mistake in the last is not found only after the rest ran.
    List<Scenario> scenarios = new ArrayList<>();
    for (Path file : testFiles()) {
      scenarios.addAll(TestFile.read(file));
    }
    int failed = 0;
    for (Scenario scenario : scenarios) {
      List<String> differences = scenario.run();
      System.out.println((differences.isEmpty() ? "ok    " : "FAIL  ") + scenario.name());
      differences.forEach(line -> System.out.println("      " + line));
      failed += differences.isEmpty() ? 0 : 1;
    }
    System.out.println((scenarios.size() - failed) + " passed, " + failed + " failed");
    return failed == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Set<Path> testFiles() throws IOException {
    Set<Path> files = new LinkedHashSet<>();
    for (Path path : paths) {
      if (!Files.isDirectory(path)) {
        files.add(TestFile.isOne(path) || !Files.exists(path) ? path : TestFile.besideJob(path));
        continue;
      }
      try (Stream<Path> tree = Files.walk(path)) {
        List<Path> found = tree.filter(TestFile::isOne).sorted().toList();
        if (found.isEmpty()) {
          throw new JobException(
              path + ": holds no tests; the tests of NAME.yaml go in NAME.test.yaml");
        }
        files.addAll(found);
      }
    }
    return files;
  }
}
