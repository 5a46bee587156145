package dev.mullion.format;

import dev.mullion.job.Settings;
import dev.mullion.row.Layout;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code format: text}: each message becomes the field {@code line}. */
public final class TextFormat implements MessageFormat {
  private static final long serialVersionUID = 1;

  @Override
  public String name() {
    return "text";
  }

  @Override
  public List<String> keys() {
    return List.of("parse");
  }

  @Override
  public MessageReading reading(Settings source, ZoneId zone) {
    return new Messages(LinePattern.read(source));
  }

  /** With a pattern, its groups are fields too. */
  public record Messages(@Nullable LinePattern pattern) implements MessageReading {
    public Messages() {
      this(null);
    }

    @Override
    public Optional<RowSchema> schema() {
      Layout layout = RecordParser.TEXT_LAYOUT;
      Map<String, DataType> fields = new LinkedHashMap<>();
      for (String name : (pattern == null ? layout : pattern.layout(layout.names())).names()) {
        // As with a CSV cell, the text may be used as a number.
        fields.put(name, DataType.Plain.ANY);
      }
      return Optional.of(new RowSchema(fields));
    }

    @Override
    public MessageDecoder decoder(Projection fields) {
      return new TextDecoder(
          pattern == null ? RecordParser.text() : pattern.parser(fields.named()));
    }
  }
}
