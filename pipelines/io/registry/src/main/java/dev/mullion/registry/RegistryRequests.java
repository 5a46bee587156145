package dev.mullion.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mullion.format.RecordText;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.job.Secret;
import dev.mullion.row.Json;
import dev.mullion.row.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to a registry, and leaves it in peace for a second after each failure. Failures
 * are put in this class's own words, since the JDK's repeat the address, which may be a secret.
 */
final class RegistryRequests {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int SHOWN_OF_ANSWER = 300;
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What a registry said. Its body is a missing node unless it is JSON. */
  record Answer(int status, JsonNode body) {
    boolean isSuccess() {
      return status / 100 == 2;
    }

    int errorCode() {
      return isSuccess() ? 0 : body.path("error_code").asInt();
    }
  }

  private final Registry registry;
  private @Nullable String lastFailure;
  private long failedAt;

  RegistryRequests(Registry registry) {
    this.registry = registry;
  }

  /** A GET, or a POST of {@code body}. */
  Answer send(String path, @Nullable JsonNode body) throws SchemaUnavailableException {
    if (lastFailure != null && System.nanoTime() - failedAt < PAUSE_NANOS) {
      throw new SchemaUnavailableException(lastFailure);
    }
    try {
      return exchange(path, body);
    } catch (IOException | GeneralSecurityException e) {
      throw failure(describe(e));
    }
  }

  /** What waiting would not cure, if a request for {@code path} shows any such thing. */
  Optional<String> lastingFault(String path) {
    try {
      Answer answer = exchange(path, null);
      return answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED
          ? Optional.of(describe(answer))
          : Optional.empty();
    } catch (IOException | GeneralSecurityException e) {
      return isUntrusted(e) ? Optional.of(describe(e)) : Optional.empty();
    }
  }

  SchemaUnavailableException unusable(Answer answer) {
    return failure(describe(answer));
  }

  String describe(Answer answer) {
    if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return registry
          + (registry.login() == null
              ? " wants a login; write registry: {url, user, password}"
              : " refuses the user and password");
    }
    if (!answer.body().path("message").isTextual()) {
      return "%s answers with HTTP %d, and not as a registry does; check its URL"
          .formatted(registry, answer.status());
    }
    String said =
        answer
            .body()
            .path("message")
            .asText()
            .replace(registry.url().reveal(), registry.url().toString());
    Secret login = registry.login();
    if (login != null) {
      said = said.replace(encoded(login), "***");
      for (String part : login.reveal().split(":", 2)) {
        said = part.isEmpty() ? said : said.replace(part, "***");
      }
    }
    return "%s answers with HTTP %d: %s"
        .formatted(
            registry,
            answer.status(),
            Json.text(Values.shorten(said, SHOWN_OF_ANSWER), ZoneOffset.UTC));
  }

  private String describe(Exception failure) {
    if (isUntrusted(failure)) {
      return registry
          + " has a certificate that is not trusted, or is for another host; name its authority's with registry: {url, truststore}";
    } else if (failure instanceof SSLException || failure instanceof GeneralSecurityException) {
      return registry
          + " does not complete a TLS connection; check its port, and whether it wants a keystore";
    } else if (failure instanceof UnknownHostException) {
      return registry + " cannot be reached, since its host is not known";
    }
    return registry
        + (failure instanceof SocketTimeoutException ? " does not answer" : " cannot be reached");
  }

  private static boolean isUntrusted(Exception failure) {
    // The JDK reports a certificate for another host in the second way.
    return ExceptionUtils.indexOfType(failure, CertificateException.class) >= 0
        || String.valueOf(failure.getMessage()).contains("HTTPS hostname");
  }

  private SchemaUnavailableException failure(String problem) {
    lastFailure = problem;
    failedAt = System.nanoTime();
    return new SchemaUnavailableException(problem);
  }

  private Answer exchange(String path, @Nullable JsonNode body)
      throws IOException, GeneralSecurityException {
    var http =
        (HttpURLConnection) URI.create(registry.url().reveal() + path).toURL().openConnection();
    try {
      prepare(http);
      if (body != null) {
        http.setRequestProperty("Content-Type", MEDIA_TYPE);
        http.setDoOutput(true);
        try (OutputStream out = http.getOutputStream()) {
          out.write(JSON.writeValueAsBytes(body));
        }
      }
      int status = http.getResponseCode();
      try (InputStream in =
          status < HttpURLConnection.HTTP_BAD_REQUEST
              ? http.getInputStream()
              : http.getErrorStream()) {
        return new Answer(
            status,
            in == null ? MissingNode.getInstance() : parse(in.readNBytes(RecordText.MAX_BYTES)));
      }
    } finally {
      http.disconnect();
    }
  }

  private void prepare(HttpURLConnection http) throws IOException, GeneralSecurityException {
    http.setConnectTimeout(TIMEOUT_MILLIS);
    http.setReadTimeout(TIMEOUT_MILLIS);
    // The login is for this address alone.
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", MEDIA_TYPE + ", application/json");
    Secret login = registry.login();
    if (login != null) {
      http.setRequestProperty("Authorization", "Basic " + encoded(login));
    }
    TlsFiles tls = registry.tls();
    if (tls != null && http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(tls.sockets());
    }
  }

  private static String encoded(Secret login) {
    return Base64.getEncoder().encodeToString(login.reveal().getBytes(UTF_8));
  }

  private static JsonNode parse(byte[] body) throws IOException {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }
}
