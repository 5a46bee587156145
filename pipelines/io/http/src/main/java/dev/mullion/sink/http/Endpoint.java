package dev.mullion.sink.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.mullion.job.Secret;
import dev.mullion.job.Span;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * A web service that takes results. Redirects are not followed, as they would carry the headers.
 */
record Endpoint(Secret url, Map<String, Secret> headers, Duration timeout, ZoneId zone, Feed feed)
    implements Destination {
  private static final int TOO_LARGE = 413;
  private static final Set<Integer> BAD_CONTENT = Set.of(400, 409, 422);
  private static final Set<Integer> TRY_LATER = Set.of(408, 425, 429);

  @Override
  public Connection open() {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    IdentifiedRows rows = new IdentifiedRows(feed);
    return batch -> post(client, batch.stream().map(rows::of).toList());
  }

  private void post(HttpClient client, List<Row> rows) throws Exception {
    byte[] body = json(rows);
    HttpResponse<Void> response = exchange(client, body);
    int status = response.statusCode();
    if (status / 100 == 2) {
      return;
    }
    String problem = "it answered " + status;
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

  private HttpResponse<Void> exchange(HttpClient client, byte[] body) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url.reveal()))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach((name, value) -> request.setHeader(name, value.reveal()));
    // A request's own timeout ends with the answer's headers, and would wait for its body for ever.
    Future<HttpResponse<Void>> answer =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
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

  private byte[] json(List<Row> rows) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.generator(body)) {
      json.writeStartArray();
      for (Row row : rows) {
        Json.write(row, zone, json);
      }
      json.writeEndArray();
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
