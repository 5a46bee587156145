package dev.mullion.jobtest;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** Every example job has tests beside it, and they pass. */
@RunWith(Parameterized.class)
public class ExampleTestsTest {
  @Parameter public Path job;

  @Parameters(name = "{0}")
  public static List<Path> jobs() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../../conf/jobs"))) {
      return files
          .filter(file -> file.toString().endsWith(".yaml") && !TestFile.isOne(file))
          .sorted()
          .toList();
    }
  }

  @Test
  public void passes() {
    for (Scenario scenario : TestFile.read(TestFile.besideJob(job))) {
      assertEquals(scenario.name(), List.of(), scenario.run());
    }
  }
}
