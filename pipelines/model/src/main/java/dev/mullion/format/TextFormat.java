package dev.mullion.format;

import dev.mullion.job.Settings;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** {@code format: text}: each message becomes the field {@code line}. */
public final class TextFormat implements MessageFormat {
  private static final long serialVersionUID = 1;

  @Override
  public String name() {
    return "text";
  }

  @Override
  public MessageReading reading(Settings source, ZoneId zone) {
    return new Messages();
  }

  /** It has no settings. */
  public record Messages() implements MessageReading {
    @Override
    public Optional<RowSchema> schema() {
      // As with a CSV cell, the text may be used as a number.
      return Optional.of(new RowSchema(Map.of("line", DataType.Plain.ANY)));
    }

    @Override
    public MessageDecoder decoder(Projection fields) {
      return new TextDecoder(RecordParser.text());
    }
  }
}
