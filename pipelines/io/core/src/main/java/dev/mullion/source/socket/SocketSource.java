package dev.mullion.source.socket;

import dev.mullion.format.Formats;
import dev.mullion.format.MessageFormat;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.read.StreamReads;
import dev.mullion.source.read.WatermarkGauges;
import dev.mullion.time.Disorder;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.jspecify.annotations.Nullable;

/** {@code socket: {host, port}}: a server's lines, until it closes the connection. */
public final class SocketSource implements Source {
  private final SourceContext context;
  private final String host;
  private final int port;
  private final Decoding decoding;
  private final @Nullable Disorder disorder;
  private final @Nullable Duration quiet;

  public SocketSource(Settings entry, SourceContext context) {
    entry.only("socket", "time", "fields", "format", "parse", "lag", "max_jump", "quiet");
    Settings socket = entry.require("socket").settings().only("host", "port", "format");
    this.context = context;
    host = socket.find("host").map(Setting::text).orElse("localhost");
    port = (int) socket.require("port", "9999").wholeNumber(1, 65_535);
    if (socket.has("format")) {
      entry.refuse("format", "is also given inside socket; keep one");
    }
    Settings formatted = socket.has("format") ? socket : entry;
    formatted.find("format").ifPresent(format -> format.oneOf("json", "jsonl", "text"));
    MessageFormat format = Formats.forMessages(formatted);
    if (!format.keys().contains("parse")) {
      entry.refuse("parse", "reads lines of text; remove format");
    }
    decoding = Decoding.read(entry, format, context.zone());
    disorder = decoding.time().clock() == TimeSetting.Clock.ARRIVAL ? null : Disorder.read(entry);
    quiet = entry.find("quiet").flatMap(Setting::durationOrNever).orElse(null);
  }

  @Override
  public Timing timing() {
    return Timing.of(Timing.Kind.LIVE);
  }

  @Override
  public SourceSchema schema() {
    return decoding.schema();
  }

  @Override
  public String describe() {
    return "the lines from " + address() + ", " + decoding.time().describe();
  }

  @Override
  public Optional<Duration> lag() {
    return Optional.ofNullable(disorder).map(Disorder::lag);
  }

  /** Does not connect, since {@code nc -l} takes one connection and no more. */
  @Override
  public Optional<List<String>> check(Demand demand) {
    return decoding.meeting(demand).check(List.of());
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    return StreamReads.into(pipeline, name, context.name(), input(demand), timing());
  }

  @Override
  public PartOrigins origins() {
    return SocketReader.originsOf(address());
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    StreamReads.scan(input(demand), visitor);
  }

  @Override
  public Optional<String> status(MetricResults metrics) {
    return WatermarkGauges.status(context.name(), metrics, part -> address());
  }

  private String address() {
    return context.redactor().redact(host) + ":" + port;
  }

  private SocketReader.Input input(Demand demand) {
    return new SocketReader.Input(
        context, host, port, address(), decoding.meeting(demand), disorder, quiet);
  }
}
