package dev.mullion.sink.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.mullion.job.Redactor;
import dev.mullion.job.Secret;
import dev.mullion.job.Span;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Values;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.transforms.event.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A web service that takes results. Redirects are not followed, as they would carry the headers.
 *
 * @param template null to send each batch as an array of rows
 */
record Endpoint(
    Secret url,
    Map<String, Secret> headers,
    @Nullable BodyTemplate template,
    Duration timeout,
    ZoneId zone,
    Feed feed,
    Redactor redactor)
    implements Destination {
  private static final int KEPT_ANSWER_BYTES = 1 << 14;
  private static final int SHOWN_ANSWER_CHARACTERS = 300;

  /** A shorter word of a header is a scheme or a flag, and no credential. */
  private static final int SHORTEST_TOKEN = 8;

  private static final int TOO_LARGE = 413;
  private static final Set<Integer> BAD_CONTENT = Set.of(400, 409, 422);
  private static final Set<Integer> TRY_LATER = Set.of(408, 425, 429);

  @Override
  public Connection open() {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    IdentifiedRows rows = new IdentifiedRows(feed);
    if (template == null) {
      return batch -> post(client, json(batch.stream().map(rows::of).toList()));
    }
    return batch -> {
      for (Event<Result> result : batch) {
        Object body;
        try {
          body = template.fill(rows.of(result), result);
        } catch (BadValueException e) {
          throw new RefusedRowsException(new Refusal("in its body, " + e.getMessage(), true));
        }
        post(client, json(body));
      }
    };
  }

  private void post(HttpClient client, byte[] body) throws Exception {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    HttpResponse<Void> response = exchange(client, body, answer);
    int status = response.statusCode();
    if (status / 100 == 2) {
      return;
    }
    String problem = "it answered " + status + startOf(answer.toString(UTF_8));
    if (status == TOO_LARGE) {
      throw new RefusedRowsException(Refusal.ofSize(problem, body.length));
    }
    if (BAD_CONTENT.contains(status)) {
      throw new RefusedRowsException(Refusal.ofContent(problem));
    }
    if (status / 100 != 5 && !TRY_LATER.contains(status)) {
      throw DeliveryException.refused(problem);
    }
    throw response
        .headers()
        .firstValue("Retry-After")
        .flatMap(value -> retryAfter(value, Instant.now()))
        .map(pause -> DeliveryException.retryAfter(problem, pause))
        .orElseGet(() -> DeliveryException.passing(problem));
  }

  /**
   * An answer may repeat the request, so its secrets go before it is cut, which could halve one.
   */
  private String startOf(String answer) {
    String text = redactor.scrub(answer);
    List<String> sent = new ArrayList<>();
    headers.values().forEach(value -> sent.addAll(List.of(value.reveal().split(" ", -1))));
    sent.addAll(List.of(StringUtils.substringAfter(url.reveal(), "?").split("[&=]", -1)));
    for (String token : sent) {
      text = token.length() < SHORTEST_TOKEN ? text : text.replace(token, "[hidden]");
    }
    text = text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Z}]+", " ").strip();
    return text.isEmpty() ? "" : " (" + Values.shorten(text, SHOWN_ANSWER_CHARACTERS) + ")";
  }

  private HttpResponse<Void> exchange(HttpClient client, byte[] body, ByteArrayOutputStream start)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url.reveal()))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach((name, value) -> request.setHeader(name, value.reveal()));
    // A request's own timeout ends with the answer's headers, and would wait for its body for ever.
    Future<HttpResponse<Void>> answer =
        client.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part ->
                    part.filter(bytes -> start.size() < KEPT_ANSWER_BYTES)
                        .ifPresent(start::writeBytes)));
    try {
      return answer.get(timeout.toMillis(), MILLISECONDS);
    } catch (TimeoutException e) {
      throw DeliveryException.passing("it gave no answer in " + Span.format(timeout));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ConnectException
          ? DeliveryException.passing("nothing answers at that host and port")
          : e;
    } finally {
      answer.cancel(true);
    }
  }

  private byte[] json(@Nullable Object value) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.generator(body)) {
      Json.write(value, zone, json);
    }
    return body.toByteArray();
  }

  /** Reads either form of the header: seconds, or a date. */
  static Optional<Duration> retryAfter(String value, Instant now) {
    if (value.matches("\\d{1,9}")) {
      return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
    }
    try {
      return Optional.of(
          Duration.between(now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from)));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
