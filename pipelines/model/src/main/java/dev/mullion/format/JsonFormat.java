package dev.mullion.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.job.Settings;
import dev.mullion.row.Json;
import dev.mullion.row.ValueType;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** {@code format: json}: each message is a JSON object. */
public final class JsonFormat implements MessageFormat {
  private static final long serialVersionUID = 1;

  @Override
  public String name() {
    return "json";
  }

  @Override
  public MessageReading reading(Settings source, ZoneId zone) {
    return new Messages();
  }

  @Override
  public Optional<MessageWriting> writing(Settings sink, ZoneId zone) {
    return Optional.of(new Output(zone));
  }

  /** It has no settings. */
  public record Messages() implements MessageReading {
    @Override
    public MessageDecoder decoder(Projection fields) {
      RecordParser parser =
          fields.wholeRows() ? RecordParser.json() : RecordParser.json(fields.named());
      return new TextDecoder(CaseTwins.learning(parser, fields.named(), fields.twins()));
    }
  }

  private record Output(ZoneId zone) implements MessageWriting {
    @Override
    public Encoder encoder(String topic, Map<String, ValueType> known) {
      return row -> Json.text(row, zone).getBytes(UTF_8);
    }
  }
}
