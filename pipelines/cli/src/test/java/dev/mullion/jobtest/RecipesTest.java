package dev.mullion.jobtest;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.Test;

/** What the page of recipes shows is part of the tested job that it links to. */
public class RecipesTest {
  private static final Path DOCS = Path.of("../../docs");

  @Test
  public void eachRecipeIsPartOfItsJob() throws IOException {
    String page = Files.readString(DOCS.resolve("recipes.md"));
    List<String> jobs = all("\\((\\.\\./conf/jobs/[^)]+\\.yaml)\\)", page);
    List<String> shown = all("(?s)```yaml\\R(.*?)```", page);
    assertThat(jobs, hasSize(7));
    assertThat(shown, hasSize(jobs.size()));
    for (int i = 0; i < jobs.size(); i++) {
      assertThat(Files.readString(DOCS.resolve(jobs.get(i))), containsString(shown.get(i)));
    }
  }

  private static List<String> all(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
