package dev.mullion.source.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.format.Formats;
import dev.mullion.job.Parameters;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import dev.mullion.source.Demand;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.read.SplitReader;
import dev.mullion.time.Disorder;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class SocketClocksTest {
  @Rule public final Timeout timeout = Timeout.seconds(120);

  @Test
  public void anOldEventMovesTheWatermarkAndOneStampedNowDoesNot() throws IOException {
    long old = System.currentTimeMillis() - 600_000;
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        SplitReader reader = input(server.getLocalPort()).open(0, 1, null);
        Socket typist = server.accept()) {
      type(typist, old, reader);
      while (reader.watermark() == Event.MIN_TIME) {
        reader.next();
      }
      assertEquals(old, reader.watermark());

      type(typist, System.currentTimeMillis(), reader);
      type(typist, old + 1, reader);
      assertEquals(old + 1, reader.watermark());
      assertEquals(Map.of("amuont", false), reader.fieldsSeen());
    }
  }

  /** Returns when the reader has read the line. */
  private static void type(Socket typist, long time, SplitReader reader) throws IOException {
    typist.getOutputStream().write(("{\"ts\": " + time + "}\n").getBytes(UTF_8));
    while (reader.next() == null) {
      Thread.onSpinWait();
    }
  }

  private static SocketReader.Input input(int port) {
    Settings source =
        YamlFile.parse("{time: ts}", Path.of("job.yaml"), Parameters.none()).settings();
    Decoding decoding =
        Decoding.read(source, Formats.forMessages(source), ZoneOffset.UTC)
            .meeting(new Demand(Map.of("amuont", ""), false, false, false));
    return new SocketReader.Input(
        SampleFolder.CONTEXT, "127.0.0.1", port, "here", decoding, new Disorder(0, 60_000), null);
  }
}
