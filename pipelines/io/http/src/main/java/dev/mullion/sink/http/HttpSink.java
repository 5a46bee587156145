package dev.mullion.sink.http;

import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code http: {url, headers, body, batch, timeout, retry_for}}: posts JSON arrays of results, or a
 * {@code body} for each.
 */
public final class HttpSink implements DeliveringSink {
  private static final int HIGHEST_PORT = 65_535;

  private final Secret url;
  private final Map<String, Secret> headers = new LinkedHashMap<>();
  private final @Nullable Setting body;
  private final Duration timeout;
  private final ZoneId zone;
  private final Delivery delivery;

  public HttpSink(Settings entry, SinkContext context) {
    Settings http =
        entry
            .only("http")
            .require("http")
            .settings()
            .only("url", "headers", "body", "batch", "timeout", Delivery.RETRY_FOR);
    url = url(http.require("url", "https://example.com/results"));
    http.find("headers")
        .ifPresent(all -> all.settings().entries().forEach((k, v) -> headers.put(k, header(v))));
    timeout = http.find("timeout").map(Setting::positiveDuration).orElse(Duration.ofSeconds(30));
    zone = context.zone();
    body = http.find("body").orElse(null);
    if (body != null) {
      if (!body.isMapping() && !body.isList()) {
        throw body.invalid(
            "must be a mapping or a list of expressions, as in body: {text: \"'Too hot in ' || city\"}");
      }
      http.refuse("batch", "cannot go with body, which makes one request for each row; remove it");
    }
    int batch = body != null ? 1 : http.find("batch").map(Setting::count).orElse(500);
    // A query often holds a token, even where the job did not take it from the environment.
    String label = url.toString().replaceFirst("\\?.*", "");
    delivery = Delivery.of(label, batch, http, context);
  }

  private static Secret url(Setting setting) {
    if (!setting.text().matches("(?is)https?://[^/?#].*")) {
      throw setting.invalid("must be an address that begins with http:// or https:// and a host");
    }
    URI uri;
    try {
      uri = new URI(setting.text());
    } catch (URISyntaxException e) {
      throw setting.invalid(
          "is not a valid address (%s); write a space or other special character as %%20 and the like"
              .formatted(e.getReason().toLowerCase(Locale.ROOT)));
    }
    if (uri.getRawAuthority().contains("@")) {
      throw setting.error(
          "url holds a user name, which would not be sent; give an Authorization header under"
              + " headers");
    }
    if (uri.getHost() == null && uri.getRawAuthority().contains("_")) {
      throw setting.invalid(
          "has an underscore in its host's name, which Java's HTTP client cannot send to; use the"
              + " host's IP address, or give it an alias without one");
    }
    if (uri.getHost() == null || uri.getPort() > HIGHEST_PORT) {
      throw setting.invalid(
          "needs a host's name of ASCII letters, digits, hyphens and dots, or an IP address, and"
              + " a port of at most "
              + HIGHEST_PORT);
    }
    return setting.secret();
  }

  private static Secret header(Setting setting) {
    try {
      HttpRequest.newBuilder().header(setting.name(), setting.text());
      return setting.secret();
    } catch (IllegalArgumentException e) {
      throw setting.error(
          "the header \"%s\" cannot be sent: HTTP sets it itself, or it holds a line break or a character that a header may not"
              .formatted(setting.name()));
    }
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public Destination destination(Feed feed) {
    BodyTemplate template = body == null ? null : BodyTemplate.compile(body, feed, zone);
    return new Endpoint(url, headers, template, timeout, zone, feed, delivery.redactor());
  }

  @Override
  public void check(Feed feed) {
    var unused = destination(feed);
  }
}
