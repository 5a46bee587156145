package dev.mullion.row;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;
import static org.hamcrest.Matchers.sameInstance;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Test;

public class RowTest {
  private static final Row EVERY_KIND =
      Row.of(
          Layout.of("a", "b", "c", "d", "e", "f", "g"),
          "é\"",
          new BigDecimal("-1.50"),
          new BigDecimal("12345678901234567890E+2"),
          Instant.parse("1969-07-20T20:17:40.100Z"),
          Arrays.asList(true, false, null),
          Map.of("k", TextMark.COMMA.text("1,250")),
          null);

  @Test
  public void namesMatchWhateverTheirCaseAndSpacesButAnExactMatchWins() {
    Row row = Row.of(Layout.of(" Total ", "ID", "id"), "1", "2", "3");
    assertThat(row.get("total"), is("1"));
    assertThat(row.get("id"), is("3"));
    assertThat(row.get("Id"), is("2"));
    assertThat(row.get("other"), nullValue());
  }

  @Test
  public void oneFieldFollowsADottedNameThroughChangingLayouts() {
    Field field = Field.named("a.b.c");
    assertThat(field.get(Row.fromMap(Map.of("A.b.c", "column"))), is("column"));
    assertThat(field.get(Row.fromMap(Map.of("a", Map.of("B", Map.of("c", "deep"))))), is("deep"));
    assertThat(field.get(Row.fromMap(Map.of("a", Map.of("b.c", "mixed")))), is("mixed"));
    assertThat(field.get(Row.fromMap(Map.of("a", "no object"))), nullValue());
    assertThat(
        field.get(Row.of(Layout.of("a", "a.b.c"), Map.of("b.c", "inner"), "own")), is("own"));
  }

  @Test
  public void jsonHasPlainDecimalsAndTheZonesOffset() {
    assertThat(
        Json.text(EVERY_KIND, ZoneId.of("Asia/Kolkata")),
        is(
            """
            {"a":"é\\"","b":-1.50,"c":1234567890123456789000,"d":"1969-07-21T01:47:40.100+05:30",\
            "e":[true,false,null],"f":{"k":"1,250"},"g":null}\
            """));
    assertThat(Values.keyText(Instant.EPOCH), is("1970-01-01T00:00:00Z"));
  }

  @Test
  public void decodedRowsAreEqualAndShareTheirLayout() throws Exception {
    RowCoder coder = RowCoder.of();
    Row first = CoderUtils.clone(coder, EVERY_KIND);
    Row other = Row.of(Layout.of("z"), "1");
    assertThat(first, is(EVERY_KIND));
    assertThat(CoderUtils.clone(coder, other), is(other));
    assertThat(CoderUtils.clone(coder, EVERY_KIND).layout(), sameInstance(first.layout()));
  }

  @Test
  public void equalLayoutsAreOneInstanceEvenOnAWorker() {
    Layout layout = Layout.of("a", "b");
    assertThat(Layout.of(List.of("a", "b")), sameInstance(layout));
    assertThat(SerializableUtils.clone(layout), sameInstance(layout));
  }

  @Test
  public void theStoredEncodingStaysReadable() throws Exception {
    byte[] stored = HexFormat.of().parseHex("01" + "0401610162" + "010178" + "0208ab02");
    Row row = Row.of(Layout.of("a", "b"), "x", new BigDecimal("-1.50"));
    assertThat(CoderUtils.decodeFromByteArray(RowCoder.of(), stored), is(row));
  }

  @Test
  public void rejectedRowsSurviveTheirCoder() throws Exception {
    var rejected = new Rejected(Rejected.Reason.BAD_TIME, "why", "a.csv:2", "x,y");
    assertThat(
        CoderUtils.clone(Rejected.coder(), rejected).toRow().values(),
        is(List.of("bad_time", "why", "a.csv:2", "x,y")));
  }
}
