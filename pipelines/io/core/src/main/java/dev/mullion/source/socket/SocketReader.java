package dev.mullion.source.socket;

import dev.mullion.format.RecordDecoder;
import dev.mullion.job.Causes;
import dev.mullion.job.RunException;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.message.FieldWatch;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.time.Disorder;
import dev.mullion.time.LiveTracker;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One connection. A checkpoint keeps the line count and the watermark, but cannot keep lines. */
final class SocketReader implements SplitReader {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int WAIT_MILLIS = 10;

  /**
   * The source's settings.
   *
   * @param address the host and port as they may be shown
   * @param disorder null on the arrival clock
   */
  record Input(
      SourceContext context,
      String host,
      int port,
      String address,
      Decoding decoding,
      @Nullable Disorder disorder,
      @Nullable Duration quiet)
      implements SplitReader.Opener {
    @Override
    public int splits(int wanted) {
      return 1;
    }

    @Override
    public SplitReader open(int split, int splits, @Nullable String saved) {
      return new SocketReader(this, saved);
    }
  }

  private final Input input;
  private final Socket socket = new Socket();
  private final byte[] buffer = new byte[1 << 16];
  private final LineSplitter splitter = new LineSplitter();

  /** No line is ever sent again, so each connection's are new events, whatever their numbers. */
  private final Fingerprint connection = new Fingerprint(0, new SecureRandom().nextLong());

  private final RecordDecoder decoder;
  private final @Nullable LiveTracker times;
  private final FieldWatch fields;
  private long lines;
  private long watermark = Event.MIN_TIME;
  private long heardAt = System.currentTimeMillis();
  private boolean ended;

  private SocketReader(Input input, @Nullable String saved) {
    this.input = input;
    this.decoder = input.decoding().decoder();
    this.times =
        input.disorder() == null
            ? null
            : new LiveTracker(input.disorder(), LiveTracker.State.INITIAL, heardAt);
    this.fields = new FieldWatch(input.decoding().demand().fields());
    if (saved != null) {
      long[] numbers = Arrays.stream(saved.split(" ")).mapToLong(Long::parseLong).toArray();
      lines = numbers[0];
      watermark = numbers[1];
    }
    try {
      socket.connect(new InetSocketAddress(input.host(), input.port()), CONNECT_MILLIS);
      socket.setSoTimeout(WAIT_MILLIS);
      socket.setKeepAlive(true);
    } catch (IOException e) {
      IOUtils.closeQuietly(socket);
      throw new RunException(
          "nothing answers at %s; start the server first, as with: nc -l %d"
              .formatted(input.address(), input.port()));
    }
  }

  static PartOrigins originsOf(String address) {
    return (part, line) -> address + ":" + line;
  }

  @Override
  public @Nullable RecordBatch next() {
    RecordBatch batch = new RecordBatch();
    List<byte[]> received;
    boolean drained;
    try {
      received = receive();
      drained = socket.getInputStream().available() == 0;
    } catch (IOException e) {
      throw new RunException(
          "the connection to " + input.address() + " broke: " + Causes.explain(e));
    }
    long now = Math.max(watermark, System.currentTimeMillis());
    for (byte[] line : received) {
      take(line, now, batch);
      heardAt = now;
    }
    if (times != null && drained) {
      times.caughtUp(now);
    }
    watermark = Math.max(watermark, candidate(now));
    return batch.isEmpty() ? null : batch;
  }

  private List<byte[]> receive() throws IOException {
    try {
      int length = socket.getInputStream().read(buffer);
      ended = length < 0;
      return ended ? splitter.end() : splitter.add(buffer, length);
    } catch (SocketTimeoutException e) {
      return List.of();
    }
  }

  private void take(byte[] line, long now, RecordBatch batch) {
    lines++;
    if (line.length == 0) {
      return;
    }
    RecordDecoder.Outcome outcome = decoder.decode(line, 0, line.length);
    if (outcome instanceof RecordDecoder.Accepted event) {
      Position position = connection.at(input.context().partition(0), lines);
      batch
          .events()
          .add(
              Event.live(event.row(), times == null ? now : event.time(), event.ordered(position)));
      fields.observe(event.row());
      if (times != null) {
        times.observe(event.time(), now);
      }
    } else {
      String origin = originsOf(input.address()).describe(0, lines);
      String id = new Identity(origin, Fingerprint.id(connection.hash(), lines)).pack();
      batch.rejected().add(((RecordDecoder.Refused) outcome).at(origin, id));
    }
  }

  private long candidate(long now) {
    Disorder disorder = input.disorder();
    if (times == null || disorder == null) {
      return now;
    }
    boolean isQuiet = input.quiet() != null && now - heardAt >= input.quiet().toMillis();
    return isQuiet ? now - disorder.lagMillis() : times.watermark();
  }

  @Override
  public long watermark() {
    return ended ? ENDED : watermark;
  }

  @Override
  public Map<String, Boolean> fieldsSeen() {
    return fields.seen();
  }

  @Override
  public String save() {
    return lines + " " + watermark;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(socket);
  }
}
