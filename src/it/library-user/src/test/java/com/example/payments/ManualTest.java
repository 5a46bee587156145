package com.example.payments;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.Test;

/** Keeps the library's manual true. */
public class ManualTest {
  private static final List<String> PAGES =
      List.of("library.md", "aggregates.md", "schemas.md", "job-steps.md", "kafkaio.md");
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```(?:java|xml)\\R(.*?)```");

  @Test
  public void everyExampleIsInThisProject() throws IOException {
    StringBuilder project = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of(".."))) {
      for (Path file : files.filter(ManualTest::isSource).toList()) {
        project.append(Files.readString(file));
      }
    }
    String built = withoutSpace(project.toString());
    List<String> examples = new ArrayList<>();
    for (String page : PAGES) {
      EXAMPLE
          .matcher(Files.readString(Path.of("../../../docs", page)))
          .results()
          .forEach(match -> examples.add(match.group(1)));
    }

    assertThat(examples, not(empty()));
    assertThat(
        examples.stream().filter(example -> !built.contains(withoutSpace(example))).toList(),
        empty());
  }

  @Test
  public void libraryBringsNoJobFilesAndNoFlink() {
    for (String absent : List.of("dev.mullion.row.Row", "org.apache.flink.api.common.JobID")) {
      assertThrows(ClassNotFoundException.class, () -> Class.forName(absent));
    }
  }

  private static boolean isSource(Path file) {
    return file.endsWith("pom.xml") || file.toString().matches(".*/src/main/.*\\.java");
  }

  private static String withoutSpace(String code) {
    return code.replaceAll("\\s", "");
  }
}
