package dev.mullion.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Values.MAX_NESTING).build())
          .build();
  private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");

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
      return read(json, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The one JSON value in a field's text, within the limits on values. Blank text is null.
   *
   * @throws BadValueException if it holds anything else
   */
  public static @Nullable Object parse(String text, String field) {
    try (JsonParser json = LIMITED.createParser(text)) {
      Object value = json.nextToken() == null ? null : read(json, field);
      if (json.nextToken() == null) {
        return value;
      }
    } catch (IOException | NumberFormatException broken) {
      // The parser's message quotes its own settings, and the value says more.
    }
    throw new BadValueException(
        field,
        text,
        "is not one valid JSON value, nested at most 200 deep and with no name repeated");
  }

  /** Text as sources give it: composed, and without half of a pair, which UTF-8 cannot hold. */
  private static String tidy(String text, @Nullable String field) throws IOException {
    if (field != null && HALF_PAIR.matcher(text).find()) {
      throw new CharConversionException("half of a surrogate pair");
    }
    return field == null ? text : Values.composed(text);
  }

  /** {@code field} is set for users' input, which is checked. */
  private static @Nullable Object read(JsonParser json, @Nullable String field) throws IOException {
    return switch (json.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          field == null ? json.getDecimalValue() : Decimals.checked(json.getDecimalValue(), field);
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(json, field));
        }
        yield items;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          members.put(tidy(name, field), read(json, field));
        }
        yield members;
      }
      default -> tidy(json.getText(), field);
    };
  }
}
