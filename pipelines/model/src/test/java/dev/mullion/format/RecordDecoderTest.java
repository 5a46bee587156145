package dev.mullion.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.Field;
import dev.mullion.row.Rejected.Reason;
import dev.mullion.row.Row;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import java.util.List;
import org.junit.Test;

public class RecordDecoderTest {
  private final RecordDecoder decoder =
      new RecordDecoder(RecordParser.json(), null, DeclaredFields.NONE, "send UTF-8");

  @Test
  public void keepsTypesAndExactNumbers() {
    String record = "{\"a\":9007199254740993.10,\"b\":[true,null,\"007\"],\"c\":{\"d\":-1}}";
    assertEquals(record, row(record).toString());
    assertEquals("NaN", row("{\"a\": NaN,}").get("a"));
  }

  @Test
  public void keepsOnlyWhatNamedFieldsReach() throws Exception {
    Row row =
        RecordParser.json(List.of("user.id", "n"))
            .parse("{\"User\":{\"id\":1},\"x\":[{}],\" N\":2}");
    assertEquals(List.of("User", " N"), row.layout().names());
  }

  @Test
  public void rowsOfOneShapeShareALayout() {
    Row first = row("{\"a\":1}");
    row("{\"b\":1}");
    assertSame(first.layout(), row("{\"a\":2}").layout());
  }

  @Test
  public void composesAccentsAndKeepsARealReplacementCharacter() {
    assertEquals("Zo\u00eb\ufffd", row("{\"a\":\"Zoe\u0308\ufffd\"}").get("a"));
  }

  @Test
  public void composesEscapedAccentsInNamesAndValues() {
    assertEquals(
        "{\"\u00e9\":{\"\u00e8\":[\"Zo\u00eb\"]}}",
        row("{\"e\\u0301\":{\"e\\u0300\":[\"Zoe\\u0308\"]}}").toString());
  }

  @Test
  public void readsAnEscapedEmojiAndRefusesHalfOfOne() {
    assertEquals("\ud83d\ude00", row("{\"a\":\"\\ud83d\\ude00\"}").get("a"));
    assertUnreadable("{\"a\":\"\\ud83d\"}", "half of a surrogate pair");
    assertUnreadable("{\"\\ude00\":1}", "half of a surrogate pair");
    assertUnreadable("{\"a\":{\"\\ud83d\":1}}", "half of a surrogate pair");
  }

  @Test
  public void acceptsWhatIsAtTheLimits() {
    String nested = "{\"a\":" + "[".repeat(199) + "]".repeat(199) + "}";
    assertEquals(nested, row(nested).toString());
    assertEquals(
        3, row("{\"a\":-" + "9".repeat(1_000) + ",\"b\":1e1000,\"c\":1e-1000}").layout().size());
  }

  @Test
  public void refusesWhatIsPastTheLimits() {
    assertUnreadable("{\"a\":" + "[".repeat(200) + "]".repeat(200) + "}", "nesting limit of 200");
    for (String number :
        List.of("9".repeat(1_001), "9".repeat(100_000), "1e1001", "1e-1001", "1e99999999999")) {
      assertUnreadable("{\"a\":" + number + "}", "1,000 digits");
    }
    assertUnreadable("{\"a\":\"" + "x".repeat(RecordText.MAX_BYTES) + "\"}", "16 MiB");
  }

  @Test
  public void namesWhatIsWrongWithBadJson() {
    assertUnreadable("{\"a\":1", "not valid JSON");
    assertUnreadable("{\"a\":[1}", "not valid JSON");
    assertUnreadable("// note", "not valid JSON at character 1");
    assertUnreadable("[1]", "not a JSON object");
    assertUnreadable("", "not a JSON object");
    assertUnreadable("{} {}", "its own line");
    assertUnreadable("{\"a\":1,\"a\":2}", "\"a\" twice");
  }

  @Test
  public void refusesOtherEncodings() {
    byte[] bytes = "{\"a\":\"\u00eb\"}".getBytes(ISO_8859_1);
    assertEquals(
        new Refused(
            Reason.UNREADABLE, "the text is not valid UTF-8; send UTF-8", "{\"a\":\"\ufffd\"}"),
        decoder.decode(bytes, 0, bytes.length));
  }

  @Test
  public void readsTheTimeOrNamesFieldAndValue() {
    TimeField time = new TimeField(Field.named("at.ms"), TimeReader.ofFormat("epoch_ms", UTC));
    var timed = new RecordDecoder(RecordParser.json(), time, DeclaredFields.NONE, "");
    assertEquals(7, ((Accepted) decode(timed, "{\"at\":{\"ms\":7}}")).time());
    Refused refused = (Refused) decode(timed, "{\"at\":{\"ms\":\"soon\"}}");
    assertEquals(Reason.BAD_TIME, refused.reason());
    assertThat(refused.message(), containsString("at.ms is \"soon\""));
    assertEquals(Reason.BAD_TIME, ((Refused) decode(timed, "{}")).reason());
  }

  private void assertUnreadable(String record, String says) {
    Refused refused = (Refused) decode(decoder, record);
    assertEquals(Reason.UNREADABLE, refused.reason());
    assertThat(refused.message(), containsString(says));
    assertThat(refused.message(), not(containsString("Feature")));
  }

  private Row row(String record) {
    return ((Accepted) decode(decoder, record)).row();
  }

  private static Outcome decode(RecordDecoder decoder, String record) {
    byte[] bytes = record.getBytes(UTF_8);
    return decoder.decode(bytes, 0, bytes.length);
  }
}
