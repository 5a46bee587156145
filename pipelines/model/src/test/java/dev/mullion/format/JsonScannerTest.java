package dev.mullion.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.mullion.column.BatchBuilder;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.Test;

/** The scanner beside the library's parser, on valid and broken records. */
public class JsonScannerTest {
  private static final List<String> NAMES = List.of("a", "ab", "A", "b", "c.d", "", "x", "y");
  private static final List<String> USUAL =
      List.of(
          "1",
          "0",
          "-0.0",
          "12.50",
          "-7",
          "true",
          "false",
          "null",
          "\"\"",
          "\"text, {and} more of it\"",
          "999999999999999999");
  private static final List<String> ODD =
      List.of(
          "1e3",
          "01",
          "1.",
          ".5",
          "-",
          "+1",
          "NaN",
          "9999999999999999999",
          "0.0000000000000000001",
          "nul",
          "truer",
          "\"a\\\"b\"",
          "\"\\\\\"",
          "\"\\u00e9\"",
          "\"\\q\"",
          "\"é\"",
          "\"\t\"",
          "[]",
          "{}",
          "[1,]",
          "[1, [2, {\"k\": null}]]",
          "{\"k\": 1, \"k\": \"\\n\"}",
          "{\"k\" 1}",
          "[".repeat(300) + "]".repeat(300));
  private static final byte[] DAMAGE = {
    '"', '\\', ',', ':', '{', '}', '[', ']', ' ', '\n', 0, '0', '.', 'e', (byte) 0xc3, (byte) 0xff
  };

  @Test
  public void whatItTakesIsWhatTheLibraryReads() throws UnreadableException {
    Random random = new Random(11);
    int taken = 0;
    int left = 0;
    for (int round = 0; round < 200; round++) {
      RecordParser parser =
          round % 2 == 0 ? RecordParser.json() : RecordParser.json(List.of("a", "c.d"));
      for (int i = 0; i < 200; i++) {
        // Other bytes lie around a record, and must not be taken for its own.
        byte[] bytes = ("{\"" + record(random) + "\"}").getBytes(UTF_8);
        int length = bytes.length - 4;
        if (random.nextInt(4) == 0) {
          bytes[2 + random.nextInt(length)] = DAMAGE[random.nextInt(DAMAGE.length)];
        } else if (random.nextInt(10) == 0) {
          length = random.nextInt(length);
        }
        BatchBuilder scanned = new BatchBuilder();
        if (!parser.scan(bytes, 2, length, scanned)) {
          left++;
        } else {
          taken++;
          String text = RecordText.decode(bytes, 2, length, "");
          assertThat(text, scanned.row(), is(parser.parse(text)));
        }
      }
    }
    assertThat(taken, is(greaterThan(10_000)));
    assertThat(left, is(greaterThan(10_000)));
  }

  private static String record(Random random) {
    String space = List.of("", "", " ", "\r\n\t").get(random.nextInt(4));
    StringJoiner members = new StringJoiner("," + space, space + "{" + space, space + "}" + space);
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      List<String> values = random.nextInt(6) == 0 ? ODD : USUAL;
      members.add(
          "\"%s\"%s:%s%s"
              .formatted(
                  NAMES.get(random.nextInt(NAMES.size())),
                  space,
                  space,
                  values.get(random.nextInt(values.size()))));
    }
    return members.toString();
  }
}
