package dev.mullion.source.socket;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.job.Causes;
import dev.mullion.job.RunException;
import dev.mullion.row.Rejected;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.message.EventDecoder;
import dev.mullion.source.message.FieldWatch;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.time.Disorder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.watermark.LiveTracker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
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

  private final EventDecoder decoder;
  private final BatchBuilder events = new BatchBuilder();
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
    this.fields = new FieldWatch(input.decoding().doubtful());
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
    List<Rejected> rejected = new ArrayList<>();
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
      take(line, now, rejected);
      heardAt = now;
    }
    if (times != null && drained) {
      times.caughtUp(now);
    }
    watermark = Math.max(watermark, candidate(now));
    return events.size() == 0 && rejected.isEmpty()
        ? null
        : new RecordBatch(events.build(), rejected);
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

  private void take(byte[] line, long now, List<Rejected> rejected) {
    lines++;
    if (line.length == 0) {
      return;
    }
    RecordDecoder.Outcome outcome;
    try {
      outcome = decoder.decode(line, null, events);
    } catch (SchemaUnavailableException e) {
      throw new IllegalStateException("a socket's formats have no registry", e);
    }
    if (outcome == RecordDecoder.Pending.RECORD) {
      if (times == null) {
        events.setTime(now, 0);
      } else {
        times.observe(events.eventTime(), now);
      }
      fields.observe(events);
      events.add(connection.at(input.context().partition(0), lines), Event.UNSTAMPED);
    } else {
      String origin = originsOf(input.address()).describe(0, lines);
      String id = new Identity(origin, Fingerprint.id(connection.hash(), lines)).pack();
      rejected.add(((RecordDecoder.Refused) outcome).at(origin, id));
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
