package dev.mullion.expr;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Test;

public class ExpressionTest {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
  private static final Row ROW = Row.fromMap(fields());

  private static Map<String, Object> fields() {
    Map<String, Object> fields = new HashMap<>();
    fields.put("two", new BigDecimal("2"));
    fields.put("ten", "10");
    fields.put("nine", "9");
    fields.put("id", "007");
    fields.put("name", "Zoë 😀 Li");
    fields.put("na", "NA");
    fields.put("nothing", null);
    fields.put("paid", "TRUE");
    fields.put("euros", TextMark.COMMA.text(" 1.250 "));
    fields.put("unclear", "1,250");
    fields.put("at", Instant.parse("2024-07-01T10:00:00Z"));
    fields.put("Unit \"net\" price", "0.10");
    fields.put("user", Map.of("home town", "Oslo", "tags", List.of("a", "b")));
    return fields;
  }

  /**
   * Takes lines of {@code expression => JSON}. Each expression is serialized first, as in a job.
   */
  private static void check(String table) {
    for (String line : table.lines().toList()) {
      String[] sides = line.split(" => ", -1);
      Expression expression =
          SerializableUtils.clone(Expression.compile(sides[0], PARIS, FieldTypes.UNKNOWN));
      assertThat(sides[0], Json.text(expression.evaluate(ROW), PARIS), is(sides[1]));
    }
  }

  @Test
  public void aMissingNumberHasNoOrderBesideTextThatSpellsOne() {
    check(
        """
        na > ten => null
        ten <= na => null
        na BETWEEN nine AND ten => null
        na <> ten => true
        na < name => true
        ten < 'NA' => true
        ten > '' => true
        CAST(na AS VARCHAR) > ten => true
        """);
  }

  @Test
  public void arithmeticIsExact() {
    check(
        """
        0.1 + 0.2 => 0.3
        "Unit ""net"" price" * 3 => 0.30
        9007199254740993 + two => 9007199254740995
        ten - nine - two => -1
        two + ten * -nine => -88
        (two + ten) * -(-nine) => 108
        7 / two => 3.5
        ten / two / two => 2.5
        two / 3 => 0.6666666666666667
        123456789012345678901 / two => 61728394506172839450.5
        ten / 0 => null
        -nine % two => -1
        nine % 0 => null
        1e3 + id => 1007
        na + 1 => null
        nothing * 2 => null
        """);
  }

  @Test
  public void textTakesOnTheKindOfWhatItIsComparedWith() {
    check(
        """
        id = 7 => true
        id = '7' => false
        id <> '7' => true
        nine < ten => true
        nine < 'a' => true
        unclear < 'a' => true
        ten >= 10.0 => true
        ten != 10 => false
        ten <= nine => false
        na > 0 => null
        ten BETWEEN nine AND '11' => true
        ten NOT BETWEEN 10 AND 10 => false
        id IN (1, 7) => true
        id IN ('7') => false
        paid = true => true
        paid AND two > 1 => true
        at = '2024-07-01 12:00' => true
        at > '2024-07-01' => true
        at < '2024-07-01T10:00:00.001Z' => true
        user.tags = split('a b', ' ') => true
        """);
  }

  @Test
  public void nullsFollowSql() {
    check(
        """
        nothing = nothing => null
        nothing > 1 AND two = 1 => false
        nothing > 1 AND two = 2 => null
        nothing > 1 OR two = 2 => true
        NOT nothing > 1 => null
        NOT two = 1 AND two = 3 OR ten = 10 => true
        two IN (1, NULL) => null
        two NOT IN (1, NULL) => null
        two IN (NULL, 2) AND ten = 10 => true
        two NOT IN (1, 3) => true
        two BETWEEN NULL AND 1 => false
        two BETWEEN NULL AND 3 => null
        absent IS NULL => true
        two + 1 IS NOT NULL => true
        (nothing > 1) IS NOT TRUE => true
        paid IS FALSE => false
        nothing IS DISTINCT FROM two => true
        nothing IS NOT DISTINCT FROM absent => true
        name || nothing => null
        CASE WHEN nothing > 1 THEN 'a' WHEN two > 1 THEN 'b' ELSE 'c' END => "b"
        case ten when 9 then 'a' end => null
        CASE id WHEN 7 THEN two > 1 END => true
        CASE WHEN name = 'x' THEN name + 1 ELSE 0 END => 0
        """);
    assertThat(
        Expression.compile("nothing > 1", PARIS, FieldTypes.UNKNOWN).requireCondition().test(ROW),
        is(false));
  }

  @Test
  public void patternsMatch() {
    check(
        """
        name LIKE 'Zo_ _ %' => true
        name LIKE 'zo%' => false
        name ILIKE 'ZOË%' => true
        name NOT LIKE 'Z.*' => true
        '5%' LIKE '_!%' ESCAPE '!' => true
        '55' LIKE '_!%' ESCAPE '!' => false
        'c:\\' LIKE '%\\' => true
        id LIKE '0' || '%' => true
        '100' LIKE ten || '%' AND paid => true
        regexp_extract('/api/v2/x', 'v(\\d+)') => "v2"
        regexp_extract('/api/v2/x', 'v(\\d+)', 1) => "2"
        regexp_extract(name, '\\d') => null
        """);
  }

  @Test
  public void functionsWork() {
    check(
        """
        coalesce(nothing, absent, id) => "007"
        coalesce(na, 0) => 0
        coalesce(na, 'x') => "NA"
        nullif(ten, 10) => null
        greatest(nine, ten, nothing) => "10"
        least(nine, na, 12) => 9
        round(2.5) + ROUND(-0.125, 2) => 2.87
        round(1250, -2) => 1300
        abs(-nine) => 9
        floor(-1.5) || ceil(1.5) => "-22"
        'n' || 1 + two * 2 || 'x' => "n5x"
        'it''s ' || at => "it's 2024-07-01T12:00:00+02:00"
        upper(name) || lower('I') => "ZOË 😀 LIi"
        length(name) + length(user.tags) => 10
        substring(name, 5, 1) => "😀"
        substring(name FROM 7) => "Li"
        substring(name FROM 0 FOR 3) => "Zo"
        substring(name, 99) => ""
        trim('  a b ') => "a b"
        trim(id, '0') => "7"
        trim(LEADING '0' FROM '0100') => "100"
        trim(TRAILING FROM ' a ') => " a"
        trim(BOTH 'xy' FROM 'xyay') => "a"
        trim('0' FROM id) => "7"
        trim(euros) + 0 => 1250
        replace(unclear, ',', '') + 0 => 1250
        split('a,,b', ',') => ["a","","b"]
        split(name, ' ')[3] => "Li"
        user.tags[3] => null
        user.tags[two] => "b"
        USER."Home Town" => "Oslo"
        seconds_between(at, '2024-07-01 11:59:58.5') => -1.5
        seconds_between(1719828000, at) => 0
        """);
  }

  @Test
  public void sqlsWordsAreNamesWithoutQuotes() {
    String words =
        "key value user time date timestamp end start from to in on is and like order group select "
            + "when then else case count left interval current_date distinct filter trim both größe @ts";
    for (String word : words.split(" ", -1)) {
      Row row = Row.fromMap(Map.of(word, "4"));
      String text =
          "CASE WHEN x IN (4) AND (x) IS NOT NULL THEN abs(x) * trim(x) + x ELSE x END"
              .replace("x", word);
      assertThat(
          text,
          Expression.compile(text, PARIS, FieldTypes.UNKNOWN).evaluate(row),
          is(BigDecimal.valueOf(20)));
    }
  }

  @Test
  public void reportsTheFieldsItNames() {
    assertThat(
        Expression.compile("a.b + length(\"c d\" || 'e') > a.b", PARIS, FieldTypes.UNKNOWN)
            .fields(),
        contains("a.b", "c d"));
  }

  @Test
  public void aBadValueIsNamedWithItsField() {
    Map.of(
            "nothing + name", "name is \"Zoë 😀 Li\", which is not a number",
            "1 < name", "name is \"Zoë 😀 Li\", which is not a number",
            "unclear < ten", "unclear is \"1,250\", which could be",
            "NOT ten", "ten is \"10\", which is not true or false",
            "at < id", "id is \"007\", which is not clearly a time",
            "id[1]", "id is \"007\", which is not a list",
            "substring(name, two / 4)", "two / 4 is 0.5, which is not a whole number",
            "round(two, ten * 1000)", "ten * 1000 is 10000, which is not from",
            "ten * 1e1000", "past the limit for a number")
        .forEach(
            (text, message) -> {
              Expression expression = Expression.compile(text, PARIS, FieldTypes.UNKNOWN);
              var thrown =
                  assertThrows(text, BadValueException.class, () -> expression.evaluate(ROW));
              assertThat(thrown.getMessage(), containsString(message));
            });
  }

  @Test
  public void textCannotGrowWithoutBound() {
    String text = "replace(".repeat(9) + "id" + ", '0', '0000000000')".repeat(9);
    Expression expression = Expression.compile(text, PARIS, FieldTypes.UNKNOWN);
    var thrown = assertThrows(BadValueException.class, () -> expression.evaluate(ROW));
    assertThat(thrown.getMessage(), containsString("16 MiB"));
  }

  @Test
  public void longChainsAndTheDeepestNestingWork() {
    check("two" + " + two".repeat(4_999) + " => 10000");
    check("two = 0" + " OR two = 1".repeat(5_000) + " => false");
    check("abs(".repeat(200) + "two" + ")".repeat(200) + " => 2");
    check("(".repeat(200) + "two" + " + 1)".repeat(200) + " => 202");
  }
}
