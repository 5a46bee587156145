package dev.mullion.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows and values as JSON: numbers as plain decimals, times with the zone's offset. */
public final class Json {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Integer.MAX_VALUE).build())
          .build();

  private static final JsonFactory LIMITED =
      new JsonFactoryBuilder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Values.MAX_NESTING).build())
          .build();

  private Json() {}

  /** A UTF-8 generator that puts nothing between rows, for writing many with {@link #write}. */
  public static JsonGenerator generator(OutputStream out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  /** A {@link Row} or a value, on one line. */
  public static String text(@Nullable Object value, ZoneId zone) {
    var text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(value, zone, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Writes a {@link Row} or a value. */
  public static void write(@Nullable Object value, ZoneId zone, JsonGenerator json)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof BigDecimal number) {
      json.writeNumber(number.toPlainString());
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Row row) {
      json.writeStartObject();
      for (int i = 0; i < row.layout().size(); i++) {
        json.writeFieldName(row.layout().name(i));
        write(row.get(i), zone, json);
      }
      json.writeEndObject();
    } else if (value instanceof MarkedText || value instanceof Instant) {
      json.writeString(Values.text(value, zone));
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, zone, json);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> members) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(member.getValue(), zone, json);
      }
      json.writeEndObject();
    } else {
      throw new IllegalArgumentException("a row cannot hold a " + value.getClass().getName());
    }
  }

  /** Reads back what {@link #text} wrote. It applies no limits, so it is not for users' input. */
  static @Nullable Object readBack(String text) {
    try (JsonParser json = FACTORY.createParser(text)) {
      json.nextToken();
      return JsonTree.TRUSTED.read(json);
    } catch (IOException | JsonTree.UnfitException e) {
      throw new IllegalArgumentException("not what Json.text writes", e);
    }
  }

  /**
   * The one JSON value in a field's text, within the limits on values. Blank text is null.
   *
   * @throws BadValueException if it holds anything else
   */
  public static @Nullable Object parse(String text, String field) {
    try (JsonParser json = LIMITED.createParser(text)) {
      Object value = json.nextToken() == null ? null : JsonTree.CHECKED_AND_COMPOSED.read(json);
      if (json.nextToken() == null) {
        return value;
      }
    } catch (JsonTree.UnfitException e) {
      throw new BadValueException(field, text, "is not one valid JSON value: " + e.getMessage());
    } catch (IOException broken) {
      // The parser's message quotes its own settings, and the value says more.
    }
    throw new BadValueException(
        field, text, "is not one valid JSON value, nested at most 200 deep");
  }
}
