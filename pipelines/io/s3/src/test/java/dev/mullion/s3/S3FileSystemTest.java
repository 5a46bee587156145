package dev.mullion.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mullion.source.file.FileVersion;
import dev.mullion.source.file.InputFile;
import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** Faults that a real store does not make on demand. The cluster tests use a real one. */
public class S3FileSystemTest {
  private static final String KEY = "KEYOFTHISTEST";
  private static final Map<String, String> LOGIN =
      Map.of(
          "aws.accessKeyId",
          KEY,
          "aws.secretAccessKey",
          "secret-of-this-test",
          "aws.disableEc2Metadata",
          "true");

  private final byte[] content = new byte[3 << 20];
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger answersToCut = new AtomicInteger();
  private volatile String tag = "first";
  private volatile String refusedMethod = "";
  private HttpServer server;
  private StoragePath object;

  @Before
  public void listen() throws IOException {
    LOGIN.forEach(System::setProperty);
    new Random(1).nextBytes(content);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    S3Store store = new S3Store("http://127.0.0.1:" + server.getAddress().getPort(), "us-east-1");
    object = StoragePath.of(store, "lake", "a@b/c d.csv");
  }

  @After
  public void stop() {
    server.stop(0);
    LOGIN.keySet().forEach(System::clearProperty);
  }

  @Test
  public void readsInAnyOrderAndGoesOnAfterABrokenTransfer() throws IOException {
    answersToCut.set(2);
    try (InputStream in = object.open()) {
      assertArrayEquals(content, in.readAllBytes());
    }
    Random random = new Random(2);
    try (SeekableByteChannel channel = ObjectStorage.open(object)) {
      for (int i = 0; i < 20; i++) {
        int start = random.nextInt(content.length - 1_000);
        ByteBuffer read =
            i % 2 == 0 ? ByteBuffer.allocate(1_000) : ByteBuffer.allocateDirect(1_000);
        IOUtils.readFully(channel.position(start), read);
        assertEquals(ByteBuffer.wrap(content, start, 1_000), read.flip());
      }
    }
  }

  @Test
  public void neverMixesTwoVersionsOfAnObject() throws IOException {
    try (InputStream in = object.open()) {
      in.skipNBytes(10);
      assertEquals(content[10] & 0xff, in.read());
      tag = "second";
      assertThrows(NoSuchFileException.class, in::readAllBytes);
    }
  }

  @Test
  public void anInputThatIsReplacedFailsItsReaderAtAnyPoint() throws IOException {
    for (int readBefore : List.of(1, content.length - 1)) {
      InputFile input = InputFile.of(ObjectStorage.find(object).orElseThrow());
      try (InputStream in = input.openBytes(false)) {
        assertEquals(readBefore, in.readNBytes(readBefore).length);
        tag = "after-" + readBefore;
        assertThrows(FileVersion.ChangedException.class, in::readAllBytes);
      }
      assertThrows(FileVersion.ChangedException.class, input::openChannel);
    }
  }

  @Test
  public void aFailedUploadIsDiscardedAndItsRefusalShowsNoCredential() throws IOException {
    refusedMethod = "PUT";
    OutputStream out = object.create();
    StoreException refusal = assertThrows(StoreException.class, () -> out.write(new byte[9 << 20]));
    out.close();

    assertEquals(List.of("POST", "PUT", "DELETE"), requests);
    assertFalse(refusal.mayPass());
    assertThat(refusal.getMessage(), containsString("403 InvalidAccessKeyId"));
    assertThat(ExceptionUtils.getStackTrace(refusal), not(containsString(KEY)));
  }

  @Test
  public void aPathPrintsWithoutItsStore() {
    assertEquals("s3://lake/a@b/c d.csv", object.toString());
    assertEquals("us-east-1", object.folder().resolve("x").store().region());
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      requests.add(method);
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      exchange.getResponseHeaders().set("ETag", '"' + tag + '"');
      exchange.getResponseHeaders().set("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT");
      if (method.equals(refusedMethod)) {
        send(
            exchange,
            403,
            "<Error><Code>InvalidAccessKeyId</Code><Message>" + KEY + "</Message></Error>");
        return;
      }
      switch (method) {
        case "GET" -> sendRange(exchange);
        case "POST" ->
            send(
                exchange,
                200,
                "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>");
        case "HEAD" -> {
          exchange.getResponseHeaders().set("Content-Length", "" + content.length);
          exchange.sendResponseHeaders(200, -1);
        }
        default -> exchange.sendResponseHeaders(204, -1);
      }
    }
  }

  private void sendRange(HttpExchange exchange) throws IOException {
    String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
    int start = Integer.parseInt(range[1]);
    int length = Integer.parseInt(range[2]) + 1 - start;
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes %s-%s/%d".formatted(range[1], range[2], content.length));
    exchange.sendResponseHeaders(206, length);
    boolean cut = answersToCut.getAndDecrement() > 0;
    exchange.getResponseBody().write(content, start, cut ? length / 2 : length);
    if (cut) {
      exchange.getResponseBody().flush();
      throw new IOException("the connection breaks here");
    }
  }

  private static void send(HttpExchange exchange, int status, String xml) throws IOException {
    exchange.sendResponseHeaders(status, xml.length());
    exchange.getResponseBody().write(xml.getBytes(UTF_8));
  }
}
