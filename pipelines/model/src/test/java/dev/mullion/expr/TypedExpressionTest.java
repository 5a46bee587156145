package dev.mullion.expr;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.row.ValueCoder;
import dev.mullion.row.ValueType;
import dev.mullion.time.TimeReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Test;

/** Times, casts and functions, in a job in Paris whose sources are in Tokyo. */
public class TypedExpressionTest {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
  private static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");
  private static final FieldTypes TYPES =
      FieldTypes.UNKNOWN.with(
          Map.of(
              "sold", Type.ANY.readBy(TimeReader.ofFormat("dd/MM/yyyy HH:mm", TOKYO)),
              "epoch", Type.ANY.readBy(TimeReader.ofFormat("epoch_s", TOKYO)),
              "iso", Type.ANY.readBy(TimeReader.ofAnySpelling(TOKYO)),
              "at", Type.TIME,
              "zip", Type.stated(ValueType.TEXT),
              "n", Type.INTEGER,
              "ok", Type.BOOLEAN));
  private static final Row ROW =
      Row.fromMap(
          Map.ofEntries(
              Map.entry("sold", "05/03/2024 10:00"),
              Map.entry("epoch", new BigDecimal("25")),
              Map.entry("iso", "2024-03-05 10:00:00.000250"),
              Map.entry("at", Instant.parse("2024-03-30T11:30:45Z")),
              Map.entry("zip", "9"),
              Map.entry("n", new BigDecimal("4")),
              Map.entry("ok", true),
              Map.entry("na", "NA"),
              Map.entry("word", "a😀b,c"),
              Map.entry("unclear", "01/02/2024"),
              Map.entry("noon", "2024-03-05T12:00:00+09:00"),
              Map.entry("json", "{\"a\": {\"b\": [1.50, \"x\"]}, \"c d\": true}"),
              Map.entry("lines", List.of(Map.of("qty", BigDecimal.TEN, "tags", List.of("t"))))));

  private static Expression compile(String text) {
    return SerializableUtils.clone(Expression.compile(text, PARIS, TYPES));
  }

  /** Takes lines of {@code expression => JSON}. */
  private static void check(String table) throws IOException {
    for (String line : table.lines().toList()) {
      String[] sides = line.split(" => ", -1);
      Expression expression = compile(sides[0]);
      Object value = CoderUtils.clone(ValueCoder.of(), expression.evaluate(ROW));
      assertEquals(sides[0], sides[1], Json.text(value, PARIS));
      assertEquals(expression.text(), compile(expression.text()).text());
    }
  }

  @Test
  public void theTimeFieldIsReadAsItsSourceSaysWhereATimeIsWanted() throws IOException {
    check(
        """
        sold >= '2024-03-01' => true
        sold = '2024-03-05 02:00' => true
        sold = '05/03/2024 10:00' => true
        sold < '04/04/2024 10:00' => true
        sold BETWEEN '2024-03-05T01:00Z' AND noon => true
        sold IN ('x', '5 March 2024 02:00') => true
        CASE sold WHEN '2024-03-05T01:00Z' THEN 1 END => 1
        sold < at => true
        sold < iso => true
        epoch < at => true
        epoch = '1970-01-01T00:00:25Z' => true
        hour(coalesce(sold, NULL)) => 2
        hour(CASE WHEN ok THEN sold ELSE at END) => 2
        greatest(sold, '2024-01-01') => "05/03/2024 10:00"
        """);
  }

  @Test
  public void elsewhereItIsWhatWasWritten() throws IOException {
    check(
        """
        sold => "05/03/2024 10:00"
        sold LIKE '05/%' => true
        CAST(sold AS VARCHAR) < '1' => true
        iso >= '2024-03' => true
        epoch >= 20 => true
        epoch >= '100' => false
        epoch - 5 => 20
        """);
  }

  @Test
  public void textsThatSpellDatesAreOrderedAsInstants() throws IOException {
    check(
        """
        noon < '2024-03-05 05:00' => true
        '9 March 2024' < '10 March 2024' => true
        noon = '2024-03-05T03:00:00Z' => false
        noon < 'x' => true
        zip < '10' => false
        """);
  }

  @Test
  public void timesFollowTheJobsClockAndCalendar() throws IOException {
    check(
        """
        timestamp '2024-03-09 00:00:00' => "2024-03-09T00:00:00+01:00"
        at + INTERVAL '1' DAY => "2024-03-31T12:30:45+02:00"
        at + interval '24 hours' => "2024-03-31T13:30:45+02:00"
        INTERVAL 1 MINUTE + at - INTERVAL '1' MONTH => "2024-02-29T12:31:45+01:00"
        at - INTERVAL '-1.5' SECOND => "2024-03-30T12:30:46.500+01:00"
        iso + INTERVAL '1' HOUR => "2024-03-05T03:00:00.000250+01:00"
        absent + INTERVAL '1' HOUR => null
        seconds_between(sold, iso) => 0.00025
        seconds_between(iso, sold) => -0.00025
        to_timestamp(epoch) => "1970-01-01T01:00:25+01:00"
        to_timestamp(1719828000) => "2024-07-01T12:00:00+02:00"
        to_timestamp(unclear, 'M/d/yyyy') => "2024-01-02T00:00:00+01:00"
        date_trunc('hour', at) => "2024-03-30T12:00:00+01:00"
        date_trunc('DAY', at + INTERVAL '1' DAY) => "2024-03-31T00:00:00+01:00"
        date_trunc('week', at) => "2024-03-25T00:00:00+01:00"
        date_trunc('quarter', at) => "2024-01-01T00:00:00+01:00"
        extract(HOUR FROM at) + extract(minute from at) => 42
        concat(year(at), ' ', month(at), ' ', day(at), ' ', second(at)) => "2024 3 30 45"
        day_of_week(at) => 6
        date_format(sold, 'EEE yyyy-MM-dd''T''HH') => "Tue 2024-03-05T02"
        """);
  }

  @Test
  public void castsConvert() throws IOException {
    check(
        """
        CAST(n AS VARCHAR) => "4"
        cast(zip as bigint) + 1 => 10
        CAST('-2.5' AS INT) => -3
        CAST(na AS DECIMAL) => null
        CAST(n / 3 AS DECIMAL(5, 2)) => 1.33
        CAST(9007199254740993 AS DOUBLE PRECISION) => 9007199254740992
        CAST(ok AS BIGINT) => 1
        CAST('No' AS BOOLEAN) => false
        CAST(n > 1 AS BOOLEAN) AND CAST(n AS BOOLEAN) => true
        CAST(sold AS TIMESTAMP) => "2024-03-05T02:00:00+01:00"
        TRY_CAST(word AS DOUBLE) => null
        TRY_CAST(unclear AS TIMESTAMP) => null
        TRY_CAST(1e19 AS BIGINT) => null
        """);
  }

  @Test
  public void numberAndTextFunctionsWork() throws IOException {
    check(
        """
        sqrt(n) => 2
        sqrt(2) => 1.4142135623730951
        coalesce(sqrt(-n), ln(0), log10(na), asin(n), power(0, -1)) => null
        power(1.1, 2) => 1.21
        power(n, -0.5) => 0.5
        log10(1000) + ln(exp(0)) + sign(-n) => 2
        degrees(atan2(1, 1)) + cos(pi()) => 44
        round(distance_km(0, 0, 0, 180), 3) => 20015.114
        round(distance_km(51.5074, -0.1278, 48.8566, 2.3522), 1) => 343.6
        regexp_like(word, 'b,') => true
        regexp_replace('a1b22', '([a-z])(\\d+)', '\\2$1$') => "1a$22b$"
        regexp_replace(word, 'x*', '-') => "-a-😀-b-,-c-"
        regexp_replace('aaa', '^a', '') => "aa"
        split_part(word, ',', 2) || split_part(word, ',', -2) || split_part(word, ',', 3) => "ca😀b"
        position('b' IN word) + position('z', word) => 3
        concat(zip, absent, n) => "94"
        json_extract(json, '$.a.b[0]') => 1.50
        json_extract(json, '$.a.b[1]') => "x"
        json_extract(json, '$."c d"') => true
        json_extract(json, '$.a.z[4]') => null
        json_extract(lines, '$[0].qty') => 10
        lines[1].qty + lines[1]."QTY" => 20
        lines[1].tags[1] => "t"
        lines[2].qty => null
        json_extract(json, '$').a.b[2] => "x"
        """);
  }

  @Test
  public void aTypeMistakeIsFoundBeforeAnyRow() {
    """
    at + 1 => at is a time where a number is needed
    at - sold => seconds_between
    sold > 5 => sold is a time where a number is needed
    at > n => at is a time and n is a number
    at > 'soon' => is not clearly a time
    iso > '01/02/2024' => is not clearly a time
    zip + 1 => CAST(zip AS DECIMAL)
    zip = 9 => zip is text where a number is needed
    n = 'four' => is not a number
    ok = 'maybe' => is not true or false
    n AND ok => where a condition is needed
    n[1] => where a list is needed
    lines[1].qty.x + split(word, ',').y => where an object is needed
    hour(n) => to_timestamp(n, 'epoch_s')
    sqrt(ok) => CASE WHEN
    CAST(at AS BIGINT) => cannot be cast
    CAST(n AS blob) => write CAST(x AS type)
    CAST(n AS VARCHAR(3)) => is not a type
    CAST('x' AS DOUBLE) => is not a number
    TIMESTAMP '2024-02-30' => is not clearly a time
    INTERVAL '1' HOUR => only be added to a time
    INTERVAL '1' HOUR - at => only be added to a time
    at + 2 * INTERVAL '1' HOUR => only be added to a time
    at + INTERVAL '1' FORTNIGHT => is not an interval
    at + INTERVAL '1.5' MONTH => whole number
    extract(century FROM at) => the part is one of
    date_trunc('decade', at) => must be one of
    date_format(at, '%Y-%m') => java.time pattern
    date_format(at, 'YYYY-MM-dd') => java.time pattern
    to_timestamp(word, 'nonsense') => cannot be read
    json_extract(json, 'a.b') => is not a path
    split_part(word, ',', 0) => names no part
    """
        .lines()
        .map(line -> line.split(" => ", -1))
        .forEach(
            sides ->
                assertThat(
                    assertThrows(sides[0], ExpressionException.class, () -> compile(sides[0]))
                        .getMessage(),
                    containsString(sides[1])));
  }

  @Test
  public void aValueThatDoesNotFitRejectsItsRow() {
    """
    CAST(word AS BIGINT) => word is "a😀b,c", which is not a number
    CAST(n * 100 AS DECIMAL(3,1)) => does not fit a DECIMAL(3,1)
    TRY_CAST(word + 1 AS BIGINT) => is not a number
    hour(unclear) => is not clearly a time
    iso > unclear => is not clearly a time
    at + INTERVAL '999999999999' YEAR => outside the times
    exp(n * 1000) => too large
    power(n, 1e9) => too large
    distance_km(n * 40, 0, 0, 0) => is not a latitude
    json_extract(word, '$.a') => is not one valid JSON value
    json_extract(n || 'e99999', '$') => past the limit
    """
        .lines()
        .map(line -> line.split(" => ", -1))
        .forEach(
            sides -> {
              Expression expression = compile(sides[0]);
              var thrown =
                  assertThrows(sides[0], BadValueException.class, () -> expression.evaluate(ROW));
              assertThat(thrown.getMessage(), containsString(sides[1]));
            });
  }

  @Test
  public void theTreeIsOpenToInspection() {
    assertEquals(
        "AND:BOOLEAN(>:BOOLEAN(+-:INTEGER(n:INTEGER() hour:INTEGER(at:TIME()) :INTEGER()) price:ANY()) ok:BOOLEAN())",
        drawn(compile("(n + hour(at) - 2 * 3) > price AND ok")));
  }

  private static String drawn(Expression node) {
    return node.operands().stream()
        .map(TypedExpressionTest::drawn)
        .collect(
            Collectors.joining(" ", node.operator().name() + ":" + node.type().value() + "(", ")"));
  }
}
