package dev.mullion.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Objects;
import java.util.Properties;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Writes a {@link ReportPage} as one self-contained file. Users' text is only ever in a block of
 * JSON, which the script shows as text; and the page's policy lets no other script run and nothing
 * load.
 */
final class Html {
  static final int REFRESH_SECONDS = 5;

  private static final String TEMPLATE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      %s<title>Mullion report</title>
      <style>%s</style>
      </head>
      <body>
      <noscript>This report needs JavaScript.</noscript>
      <script id="page" type="application/json">%s</script>
      <script>%s</script>
      </body>
      </html>
      """;

  private final ObjectMapper json = new ObjectMapper();
  private final String style;
  private final String script;

  Html() throws IOException {
    var webjar = new Properties();
    try (InputStream in = open("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
      webjar.load(in);
    }
    String uplot = "/META-INF/resources/webjars/uplot/" + webjar.getProperty("version") + "/";
    style = read(uplot + "dist/uPlot.min.css") + read("report.css");
    script =
        "/*\n%s*/\n%s\n%s"
            .formatted(
                read(uplot + "LICENSE"), read(uplot + "dist/uPlot.iife.min.js"), read("report.js"));
  }

  String render(ReportPage page) throws IOException {
    // With no < in it, no text can end the block or open a comment.
    String data = json.writeValueAsString(page).replace("<", "\\u003c");
    String refresh =
        page.running() ? "<meta http-equiv=\"refresh\" content=\"" + REFRESH_SECONDS + "\">\n" : "";
    String hash = Base64.getEncoder().encodeToString(DigestUtils.sha256(script));
    return TEMPLATE.formatted(hash, refresh, style, data, script);
  }

  /** Browsers hash a script after turning its line ends into line feeds. */
  private static String read(String resource) throws IOException {
    try (InputStream in = open(resource)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }

  private static InputStream open(String resource) {
    return Objects.requireNonNull(Html.class.getResourceAsStream(resource), resource);
  }
}
