package dev.mullion.row;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

public class KeyTest {
  private static final Layout LAYOUT = Layout.of("a", "b");
  private static final KeyFields FIELDS = KeyFields.of(List.of("a", "b"));

  @Test
  public void itsTextIsJson() {
    for (String text : List.of("", "ann", "Zoë 😀/\u007f", "a\"b", "a\\b", "a\nb")) {
      assertThat(Key.of(text).toString(), is(Json.text(List.of(text), ZoneOffset.UTC)));
    }
  }

  @Test
  public void keysCompareByTheirText() {
    Key csv = FIELDS.keyOf(Row.of(LAYOUT, "7", "true"));
    assertThat(FIELDS.keyOf(Row.of(LAYOUT, BigDecimal.valueOf(7), true)), is(csv));
    assertThat(FIELDS.keyOf(Row.of(LAYOUT, "007", "true")), not(csv));
  }

  @Test
  public void orderEqualityEncodingAndTextAgree() throws Exception {
    List<Key> ascending =
        List.of(
            Key.NONE,
            Key.of(null),
            Key.ofAll(null, "a"),
            Key.of(""),
            Key.of("a"),
            Key.ofAll("a", null),
            Key.ofAll("a", "b"),
            Key.of("a\",\"b"),
            Key.of("null"));
    Key.coder().verifyDeterministic();
    for (int i = 0; i < ascending.size(); i++) {
      Key decoded = CoderUtils.clone(Key.coder(), ascending.get(i));
      assertThat(decoded.hashCode(), is(ascending.get(i).hashCode()));
      for (int j = 0; j < ascending.size(); j++) {
        Key other = ascending.get(j);
        assertThat(Integer.signum(decoded.compareTo(other)), is(Integer.compare(i, j)));
        assertThat(decoded.equals(other), is(i == j));
        assertThat(decoded.toString().equals(other.toString()), is(i == j));
      }
    }
  }

  @Test
  public void aKeyTurnsBackIntoTheValuesItWasMadeFrom() {
    List<Object> values =
        Arrays.asList(
            "7",
            new BigDecimal("7.50"),
            true,
            null,
            Instant.ofEpochMilli(-1),
            Instant.parse("+12345-01-01T00:00:00Z"),
            TextMark.COMMA.text("1.250"),
            Map.of("ids", List.of(BigDecimal.ONE, "2")));
    var layout = Layout.of(IntStream.range(0, values.size()).mapToObj(i -> "f" + i).toList());
    Row row = Row.of(layout, values.toArray());
    KeyFields fields = KeyFields.of(layout.names());
    for (int i = 0; i < values.size(); i++) {
      assertThat(KeyFields.value(fields.keyOf(row), i, fields.kindsOf(row)), is(values.get(i)));
    }
  }

  @Test
  public void onlyAFieldWhoseRowsDifferInKindComesOutAsText() {
    Row numbers = Row.of(LAYOUT, BigDecimal.ONE, BigDecimal.TEN);
    long kinds =
        KeyFields.mergeKinds(
            KeyFields.mergeKinds(KeyFields.NO_KINDS, FIELDS.kindsOf(numbers)),
            FIELDS.kindsOf(Row.of(LAYOUT, "1", BigDecimal.TEN)));
    assertThat(KeyFields.value(FIELDS.keyOf(numbers), 0, kinds), is("1"));
    assertThat(KeyFields.value(FIELDS.keyOf(numbers), 1, kinds), is(BigDecimal.TEN));
  }
}
