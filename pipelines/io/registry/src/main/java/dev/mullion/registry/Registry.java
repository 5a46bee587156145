package dev.mullion.registry;

import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a Schema Registry is and how to log in: {@code registry: URL}, or {@code registry: {url,
 * user, password, truststore, ...}}.
 *
 * @param url without a login or a last slash
 * @param login {@code user:password}
 * @param place where the job states it
 */
public record Registry(Secret url, @Nullable Secret login, @Nullable TlsFiles tls, String place)
    implements Serializable {
  public static final String KEY = "registry";

  public static Registry read(Setting registry) {
    if (!registry.isMapping()) {
      return of(registry, null, null);
    }
    List<String> keys = new ArrayList<>(List.of("url", "user", "password"));
    keys.addAll(TlsFiles.KEYS);
    Settings settings = registry.settings().only(keys);
    Secret login = null;
    if (settings.has("user") || settings.has("password")) {
      login = login(settings.require("user").text() + ":" + settings.require("password").text());
    }
    Setting url = settings.require("url", "https://registry:8081");
    if (!url.text().regionMatches(true, 0, "https:", 0, 6)) {
      TlsFiles.KEYS.forEach(
          key -> settings.refuse(key, "does nothing without TLS; begin the url with https://"));
    }
    return of(url, login, TlsFiles.read(settings));
  }

  private static Registry of(Setting url, @Nullable Secret stated, @Nullable TlsFiles tls) {
    URI address = parse(url);
    Secret login = stated;
    String userInfo = address.getUserInfo();
    if (userInfo != null) {
      if (stated != null) {
        throw url.error(
            "the registry's login is both in its url and in user and password; keep one");
      }
      login = login(userInfo);
    }
    return new Registry(
        new Secret(bare(url.text()), bare(url.secret().toString())), login, tls, url.location());
  }

  private static URI parse(Setting url) {
    try {
      URI address = new URI(url.text());
      if (url.text().matches("(?i)https?://[^/?#]+(/[^?#]*)?")
          && address.getHost() != null
          && address.getPort() <= 0xffff) {
        return address;
      }
    } catch (URISyntaxException e) {
      // Its message would repeat a password.
    }
    throw url.error(
        "registry must be one URL, such as https://registry:8081; give a login as registry: {url, user, password}");
  }

  private static String bare(String url) {
    return url.replaceFirst("://[^/]*@", "://").replaceFirst("/+$", "");
  }

  private static Secret login(String userAndPassword) {
    return new Secret(userAndPassword, "a login");
  }

  @Override
  public String toString() {
    return "the Schema Registry at " + url;
  }
}
