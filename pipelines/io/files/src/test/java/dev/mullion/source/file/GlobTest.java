package dev.mullion.source.file;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Random;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.Test;

public class GlobTest {
  private static final List<String> PARTS =
      List.of(
          "a b . , - } * ? / ** \\* [ab] [!a] [a-c] [-a] [!-a] [!a-] [^a] [.*] {a,b*} {,a/}"
              .split(" ", -1));
  private static final List<String> LETTERS = List.of("a a b c . , - } * ^ /".split(" ", -1));

  @Test
  public void matchesWhatTheJdksGlobDoes() {
    Random random = new Random(1);
    int matched = 0;
    for (int i = 0; i < 2_000; i++) {
      String text = pick(PARTS, random);
      if (text.contains("***")) {
        continue;
      }
      PathMatcher oracle =
          FileSystems.getDefault().getPathMatcher("glob:" + text.replace("**/", "{**/,}"));
      Glob glob = new Glob(text);
      for (int j = 0; j < 50; j++) {
        Path path = Path.of(pick(LETTERS, random));
        assertEquals(text + " on " + path, oracle.matches(path), glob.matches(path));
        matched += glob.matches(path) ? 1 : 0;
      }
    }
    assertTrue(matched > 1_000);
  }

  @Test(timeout = 120_000)
  public void manyWildcardsDoNotHang() {
    assertFalse(new Glob("*a".repeat(30) + "*b").matches(Path.of("a".repeat(100))));
    assertFalse(new Glob("**/".repeat(40) + "b").matches(Path.of("d/".repeat(40) + "f")));
    assertThrows(PatternSyntaxException.class, () -> new Glob("?".repeat(4_097)));
  }

  private static String pick(List<String> from, Random random) {
    return random
        .ints(1 + random.nextInt(4), 0, from.size())
        .mapToObj(from::get)
        .collect(Collectors.joining());
  }
}
