package dev.mullion.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;

import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.Test;

public class RedactorTest {
  private static final String SECRET = "Kx7q\"zebra\\Wm9&\u00e9 Trn4'p\nlongwordhere42";

  @Test
  public void noPartSurvivesAnyEscapingOrTwo() {
    List<UnaryOperator<String>> escapes =
        List.of(
            UnaryOperator.identity(),
            text -> URLEncoder.encode(text, UTF_8),
            StringEscapeUtils::escapeJson,
            StringEscapeUtils::escapeEcmaScript,
            StringEscapeUtils::escapeXml11,
            text -> text.replace("'", "''").replace("\"", "\"\""),
            text -> text.toLowerCase(Locale.ROOT));
    Redactor redactor = hiding(SECRET);
    for (UnaryOperator<String> inner : escapes) {
      for (UnaryOperator<String> outer : escapes) {
        for (String part : List.of(SECRET, SECRET.substring(5), SECRET.substring(0, 33))) {
          String scrubbed = redactor.scrub("refused: " + outer.apply(inner.apply(part)) + " (401)");
          for (String word : List.of("kx7q", "zebra", "wm9", "trn4", "longword")) {
            assertThat(scrubbed.toLowerCase(Locale.ROOT), not(containsString(word)));
          }
          assertThat(scrubbed, containsString(" (401)"));
        }
      }
    }
  }

  @Test
  public void whatAParserCutOffIsHidden() {
    assertEquals(
        "Value not specified for key '${env:S}' in JAAS config",
        hiding("ab\"zebra").scrub("Value not specified for key 'zebra' in JAAS config"));
    assertEquals("got ${env:S}...", hiding("Zebra77crossing").scrub("got Zebra7..."));
  }

  @Test
  public void theRestOfAMessageIsLeftAsItWas() {
    Redactor redactor = hiding("jdbc:postgresql://db/shop?user=ann&password=failed-Horse9");
    redactor.allow("table: shop");
    String message = "password authentication failed for the table \"shop\"";
    assertEquals(message, redactor.scrub(message));
    assertEquals("Horse9", redactor.redact("Horse9"));
  }

  private static Redactor hiding(String secret) {
    Redactor redactor = new Redactor();
    redactor.hide(secret, "${env:S}");
    return redactor;
  }
}
