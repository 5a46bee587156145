package dev.mullion.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.FutureTask;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** {@code --metrics} on a runner that has no checkpoints. */
public class MetricsOptionTest {
  private static final String JOB =
      """
      sources:
        web orders: {socket: {host: 127.0.0.1, port: %d}, time: ts, lag: 0s, max_jump: never}
      steps:
        sums: {from: web orders, window: {type: fixed, size: 1m}, compute: {total: sum(n)}}
      """;

  @Rule public final JobFolder folder = new JobFolder();
  @Rule public final Timeout timeout = Timeout.seconds(120);

  @Test
  public void aLiveJobShowsItsSeriesFromZeroUntilItEnds() throws Exception {
    int port;
    try (ServerSocket free = listen()) {
      port = free.getLocalPort();
    }
    try (ServerSocket feed = listen()) {
      FutureTask<Outcome> run =
          new FutureTask<>(
              () -> folder.run(JOB.formatted(feed.getLocalPort()), "--metrics", "" + port));
      new Thread(run).start();
      try (Socket lines = feed.accept()) {
        assertThat(page(port), containsString("mullion_step_late_total{step=\"sums\"} 0.0\n"));
        assertThat(page(port), containsString("# TYPE mullion_step_late_total counter\n"));
        assertThat(page(port), containsString("lag_seconds{source=\"web orders\"} "));
        lines
            .getOutputStream()
            .write("{\"ts\": \"2024-01-01T00:00:10Z\", \"n\": 1}\n".getBytes(UTF_8));
        await(port, "mullion_source_events_total\\{source=\"web orders\"\\} 1.0");
        await(port, "mullion_source_watermark_lag_seconds\\{.*\\} [0-9.]+E[789]");
        await(port, "mullion_state_bytes [1-9].*");
      }
      assertThat(run.get().err(), containsString("Metrics at http://127.0.0.1:" + port));
      assertThat(run.get().status(), is(0));
    }
    assertThat(page(port), is(""));
  }

  @Test
  public void anAddressThatCannotWorkIsRefusedBeforeTheRun() throws Exception {
    try (ServerSocket taken = listen()) {
      assertRefused("cannot listen on 127.0.0.1:", "--metrics=" + taken.getLocalPort());
    }
    assertRefused("not \"70000\"", "--metrics=70000");
    assertRefused("not \"localhost\"", "--metrics=localhost");
    assertRefused("stay attached", "--metrics=0", "--attachedMode=false");
  }

  private void assertRefused(String message, String... options) throws IOException {
    Outcome outcome = folder.run(JOB.formatted(1), options);
    assertThat(outcome.err(), containsString(message));
    assertThat(outcome.status(), is(not(0)));
  }

  private static void await(int port, String sample) throws InterruptedException {
    while (page(port).lines().noneMatch(line -> line.matches(sample))) {
      Thread.sleep(100);
    }
  }

  /** Empty if nothing listens. */
  private static String page(int port) {
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics");
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException closed) {
      return "";
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }
}
