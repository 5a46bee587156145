package dev.mullion.sink.http;

import static dev.mullion.fixtures.SinkDriver.SECRET;
import static dev.mullion.fixtures.SinkDriver.result;
import static dev.mullion.sink.Result.Change.PUT;
import static dev.mullion.sink.Result.Change.RETRACT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.sink.Feed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class HttpSinkTest {
  private static final String FIRST = "{\"n\":1,\"result_id\":\"0-10\",\"revision\":1}";
  private static final String SECOND =
      "{\"n\":2,\"result_id\":\"0-10\",\"revision\":2,\"pane\":\"retract\"}";

  private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
  private final Queue<String> taken = new ConcurrentLinkedQueue<>();
  private final Queue<String> tokens = new ConcurrentLinkedQueue<>();
  private HttpServer server;

  @Before
  public void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @After
  public void stop() {
    server.stop(0);
  }

  @Test
  public void aBatchIsRetriedUntilItIsTaken() throws Exception {
    answers.addAll(List.of(429, 503));
    post("headers: {Authorization: '${env:TOKEN}'}");

    assertThat(taken, contains("[" + FIRST + "," + SECOND + "]"));
    assertThat(tokens, everyItem(is(SECRET)));
    assertThat(tokens, hasSize(3));
  }

  @Test
  public void aBatchThatIsTooLargeIsHalved() throws Exception {
    answers.add(413);
    post("");

    assertThat(taken, contains("[" + FIRST + "]", "[" + SECOND + "]"));
  }

  @Test
  public void aRefusedBatchFailsTheJobAtOnceAndShowsNoSecret() {
    answers.add(401);
    String trace =
        ExceptionUtils.getStackTrace(assertThrows(RuntimeException.class, () -> post("")));

    assertThat(trace, allOf(containsString("answered 401"), containsString("${env:HOOK}")));
    assertThat(trace, not(containsString(SECRET)));
    assertThat(taken, is(empty()));
  }

  @Test
  public void aReceiverThatStaysDownFailsTheJobAtLast() {
    answers.addAll(Collections.nCopies(100, 503));
    RuntimeException failure = assertThrows(RuntimeException.class, () -> post("retry_for: 300ms"));

    assertThat(failure.getMessage(), containsString("after retrying for 300ms: it answered 503"));
  }

  @Test
  public void aBodyIsOneRequestForEachRowInWhichTextStaysText() throws Exception {
    post(
        """
  body: {text: "'say \\"' || n || '\\"'", tags: [n * 2, {id: result_id, pane: pane}], at: event_time}""");

    assertThat(
        taken,
        contains(
            """
  {"text":"say \\"1\\"","tags":[2,{"id":"0-10","pane":null}],"at":"1970-01-01T00:00:00.010Z"}""",
            """
  {"text":"say \\"2\\"","tags":[4,{"id":"0-10","pane":"retract"}],"at":"1970-01-01T00:00:00.010Z"}"""));
  }

  @Test
  public void aWrongBodyIsRefusedBeforeTheRun() {
    Map.of(
            "body: {a: m}",
            "no field \"m\"",
            "body: n",
            "must be a mapping or a list",
            "body: [n], batch: 5",
            "cannot go with body")
        .forEach(
            (settings, message) ->
                assertThat(
                    assertThrows(JobException.class, () -> post(settings)).getMessage(),
                    containsString(message)));
  }

  @Test
  public void anErrorShowsTheStartOfTheAnswerWithoutWhatTheRequestKeptSecret() {
    answers.add(403);
    String message =
        assertThrows(
                RuntimeException.class,
                () -> post("headers: {Authorization: Bearer written-token}"))
            .getMessage();

    assertThat(
        message, containsString("answered 403 (no entry for Bearer [hidden] at /${env:HOOK} xxx"));
    assertThat(message, containsString("x...)"));
  }

  @Test
  public void aHeaderCannotCarryASecondOne() {
    JobException refusal =
        assertThrows(JobException.class, () -> post("headers: {A: \"b\\r\\nC: d\"}"));
    assertThat(refusal.getMessage(), containsString("the header \"A\" cannot be sent"));
  }

  @Test
  public void aWrongUrlIsNamedForWhatIsWrongWithIt() {
    Map.of(
            "http://my_receiver:8080/in", "has an underscore in its host's name",
            "example.com/in", "begins with http:// or https://",
            "http://example.com/a b", "illegal character in path",
            "http://ann:pw@my_receiver/", "holds a user name",
            "http://example.com:99999/", "a port of at most 65535")
        .forEach(
            (url, message) ->
                assertThat(
                    assertThrows(
                            JobException.class,
                            () -> SinkDriver.sink(HttpSink::new, "http: {url: '" + url + "'}"))
                        .getMessage(),
                    containsString(message)));
  }

  @Test
  public void retryAfterIsSecondsOrADate() {
    Instant now = Instant.parse("2024-01-01T00:00:00Z");
    assertThat(Endpoint.retryAfter("7", now), is(Optional.of(Duration.ofSeconds(7))));
    assertThat(
        Endpoint.retryAfter("Mon, 01 Jan 2024 00:01:00 GMT", now),
        is(Optional.of(Duration.ofMinutes(1))));
    assertThat(Endpoint.retryAfter("soon", now), is(Optional.empty()));
  }

  private void post(String more) throws IOException {
    String yaml = "http: {url: 'http://127.0.0.1:%d/${env:HOOK}', %s}";
    SinkDriver.run(
        SinkDriver.sink(HttpSink::new, yaml.formatted(server.getAddress().getPort(), more)),
        SinkDriver.feed(Feed.Panes.ACCUMULATING, false),
        List.of(result(0, 10, 1, PUT), result(0, 10, 2, RETRACT)));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    tokens.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
    Integer refusal = answers.poll();
    if (refusal == null) {
      taken.add(body);
    }
    boolean explains = refusal != null && refusal == 403;
    exchange.sendResponseHeaders(refusal == null ? 204 : refusal, explains ? 0 : -1);
    if (explains) {
      String echo = "no entry\nfor %s at %s ".formatted(tokens.peek(), exchange.getRequestURI());
      exchange.getResponseBody().write((echo + "x".repeat(100_000)).getBytes(UTF_8));
    }
    exchange.close();
  }
}
