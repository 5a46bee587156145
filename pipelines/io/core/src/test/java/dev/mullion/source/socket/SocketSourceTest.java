package dev.mullion.source.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.format.RecordText;
import dev.mullion.job.Parameters;
import dev.mullion.job.Redactor;
import dev.mullion.job.YamlFile;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class SocketSourceTest {
  private static final Demand WHOLE_ROWS = new Demand(Map.of(), true, false, /* ids= */ false);

  @Rule public final Timeout timeout = Timeout.seconds(120);

  /** Enough bundles that the DirectRunner replaces its reader, which must not cost the socket. */
  @Test
  public void oneConnectionCarriesEveryLineAndABadOneIsRejected() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<String> lines = new ArrayList<>();
      String padding = "x".repeat(30_000);
      IntStream.range(0, 1_500)
          .forEach(
              n ->
                  lines.add(
                      "{\"ts\": 1700000000, \"n\": %d, \"p\": \"%s\"}".formatted(n, padding)));
      lines.add(2, "oops");
      CompletableFuture<Void> served = CompletableFuture.runAsync(() -> serveOnce(server, lines));

      Pipeline pipeline = Pipeline.create();
      Source.Output output =
          source(server.getLocalPort())
              .read(
                  pipeline, "in", new Demand(Map.of("n", "here"), false, false, /* ids= */ false));
      PAssert.that(
              output
                  .events()
                  .batches()
                  .apply(
                      FlatMapElements.into(TypeDescriptors.strings())
                          .via(batch -> batch.stream().map(e -> "" + e.value().get("n")).toList())))
          .containsInAnyOrder(IntStream.range(0, 1_500).mapToObj(String::valueOf).toList());
      PAssert.that(
              output
                  .rejected()
                  .apply(MapElements.into(TypeDescriptors.strings()).via(r -> r.origin())))
          .containsInAnyOrder("127.0.0.1:" + server.getLocalPort() + ":3");
      pipeline.run().waitUntilFinish();
      served.join();
    }
  }

  @Test
  public void aMissingServerIsNamed() throws Exception {
    int port;
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = closed.getLocalPort();
    }
    RuntimeException failure =
        assertThrows(RuntimeException.class, () -> source(port).scan(WHOLE_ROWS, null));
    assertThat(failure.getMessage(), containsString("nc -l " + port));
  }

  @Test
  public void whatACheckpointHoldsOfASourceHasNoneOfItsSettings() throws Exception {
    Pipeline pipeline = Pipeline.create();
    source(9999).read(pipeline, "in", WHOLE_ROWS);
    List<Read.Unbounded<?>> reads = new ArrayList<>();
    pipeline.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public CompositeBehavior enterCompositeTransform(TransformHierarchy.Node node) {
            if (node.getTransform() instanceof Read.Unbounded<?> read) {
              reads.add(read);
            }
            return CompositeBehavior.ENTER_TRANSFORM;
          }
        });
    var whole = reads.get(0).getSource();
    var share = whole.split(1, pipeline.getOptions()).get(0);

    assertThat(
        new String(SerializableUtils.serializeToByteArray(whole), UTF_8),
        containsString("127.0.0.1"));
    assertThat(
        new String(SerializableUtils.serializeToByteArray(share), UTF_8),
        not(containsString("127.0.0.1")));
  }

  @Test
  public void linesMaySpanReadsAndAnOverlongOneIsCutPastTheLimit() {
    LineSplitter splitter = new LineSplitter();
    assertThat(texts(splitter.add("1\r\n2".getBytes(UTF_8), 4)), contains("1"));
    assertThat(texts(splitter.add("3\n\n4".getBytes(UTF_8), 4)), contains("23", ""));

    splitter.add(new byte[RecordText.MAX_BYTES * 2], RecordText.MAX_BYTES * 2);
    assertThat(splitter.end().get(0).length, is(RecordText.MAX_BYTES + 2));
  }

  private static List<String> texts(List<byte[]> lines) {
    return lines.stream().map(line -> new String(line, UTF_8)).toList();
  }

  private static void serveOnce(ServerSocket server, List<String> lines) {
    try (server;
        Socket client = server.accept();
        OutputStream out = client.getOutputStream()) {
      out.write(String.join("\n", lines).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SocketSource source(int port) {
    String yaml = "{socket: {host: 127.0.0.1, port: %d}, time: ts, lag: 0s}".formatted(port);
    return new SocketSource(
        YamlFile.parse(yaml, Path.of("job.yaml"), Parameters.none()).settings(),
        new SourceContext("lines", 0, ZoneOffset.UTC, new Redactor()));
  }
}
