package dev.mullion.expr;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.Test;

public class ExpressionMistakesTest {
  private static void check(String text, String message) {
    var thrown =
        assertThrows(
            text,
            ExpressionException.class,
            () -> Expression.compile(text, UTC, FieldTypes.UNKNOWN).requireCondition());
    assertThat(text, thrown.getMessage(), containsString(message));
  }

  @Test
  public void eachMistakeComesWithItsFix() {
    check(" ", "empty");
    check("a == 1", "single =");
    check("a && b", "write AND");
    check("a = 'open", "never closed");
    check("a = \u2018x\u2019", "straight quotes");
    check("unit price > 1", "unexpected price after unit; an operator belongs here");
    check("a >", "unexpected end after >");
    check("a > * 2", "unexpected * after >");
    check("(a > 1", "left open");
    check("a > 1)", "no such bracket");
    check("a < b < c", "unexpected < after b");
    check("a IN 1", "parentheses");
    check("CASE WHEN a THEN b", "lacks its END");
    check("a::int > 1", "write CAST(x AS type)");
    check("lenght(a) > 1", "unknown function \"lenght\"; did you mean \"length\"?");
    check("substr(a, 1) = 'x'", "did you mean \"substring\"?");
    check("sum(a) > 1", "belong in compute");
    check("round() > 1", "write round(x [, digits])");
    check("abs(*) > 1", "count(*)");
    check("(a, b) = c", "single value");
    check("'amount' > 1", "double quotes");
    check("a + (b > 1) > 1", "CASE WHEN");
    check("a + 1", "where a condition is needed");
    check("regexp_extract(a, '(') = 'x'", "has an error");
    check("regexp_extract(a, b) = 'x'", "single quotes");
    check("regexp_extract(a, '(x)', 2) = 'x'", "from 0 to 1");
    check("a > 1e1001", "past the limit");
    check("a > 1e999 * 1e999", "past the limit");
    check("a; DROP TABLE b", "unexpected ;");
  }

  @Test
  public void nestingPastTheLimitIsRefused() {
    check("(".repeat(201) + "a" + ")".repeat(201), "at most 200 deep");
    check("(".repeat(50_000), "at most 200 deep");
    check("NOT ".repeat(20_000) + "a", "at most 200 deep");
    check("a" + "[1]".repeat(500), "at most 200 deep");
    check("a" + " OR a".repeat(50_000), "at most 100,000 characters");
  }

  /** Whatever is typed either compiles, to text that means the same, or gets a message. */
  @Test
  public void noRunOfTokensCrashesTheCompiler() {
    String[] tokens =
        ("a a a b 1 1 'x' NULL TRUE ( ( ) ) ) , + - * / || = < AND OR NOT IS IN BETWEEN LIKE ESCAPE CASE"
                + " WHEN THEN ELSE END DISTINCT FROM FILTER WHERE [ ] abs( trim( BOTH substring( FOR"
                + " CAST( AS INT extract( hour position( INTERVAL TIMESTAMP .q")
            .split(" ", -1);
    var random = new Random(2);
    int compiled = 0;
    for (int i = 0; i < 60_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(7), 0, tokens.length)
              .mapToObj(index -> tokens[index])
              .collect(Collectors.joining(" "));
      String evened;
      try {
        evened = Expression.compile(text, UTC, FieldTypes.UNKNOWN).text();
      } catch (ExpressionException refused) {
        continue;
      } catch (RuntimeException e) {
        throw new AssertionError(text, e);
      }
      compiled++;
      assertThat(text, Expression.compile(evened, UTC, FieldTypes.UNKNOWN).text(), is(evened));
      assertThat(text, values(evened), is(values(text)));
    }
    assertThat(compiled, greaterThan(1_000));
  }

  /** The names and literals in a text, to show that the parser dropped none. */
  private static List<String> values(String text) {
    Set<String> values = Set.of("a", "b", "1", "'x'");
    return Token.split(text).stream().map(Token::text).filter(values::contains).sorted().toList();
  }
}
