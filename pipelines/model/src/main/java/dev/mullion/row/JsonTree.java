package dev.mullion.row;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one of the {@link Values} of the JSON value at which a parser stands. */
public enum JsonTree {
  /** For what Mullion wrote, to which no limit applies. */
  TRUSTED,
  /** For users' input whose text is already composed, and has no Unicode escape. */
  CHECKED,
  /** For any other input. */
  CHECKED_AND_COMPOSED;

  public static final String NUMBER_TOO_LARGE =
      "a number is past the limit of 1,000 digits and an exponent from -1,000 to 1,000";

  private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");

  /** The JSON is valid, but no row can hold it. The message says why, for the user. */
  public static final class UnfitException extends Exception {
    private static final long serialVersionUID = 1;

    private UnfitException(String problem) {
      super(problem, null, false, false);
    }

    public static UnfitException repeated(String name) {
      return new UnfitException("a JSON object has the field " + Values.describe(name) + " twice");
    }
  }

  /** Reads the value that begins at the parser's current token. */
  public @Nullable Object read(JsonParser json) throws IOException, UnfitException {
    return switch (json.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.isNaN() ? json.getText() : readNumber(json);
      case START_ARRAY -> readList(json);
      case START_OBJECT -> readMap(json);
      default -> tidy(json.getText());
    };
  }

  /** Moves to an object's next member and returns its name, or null at the object's end. */
  public @Nullable String nextName(JsonParser json) throws IOException, UnfitException {
    String name = json.nextFieldName();
    return name == null ? null : tidy(name);
  }

  /** Text as sources give it: composed, and without half of a pair, which UTF-8 cannot hold. */
  private String tidy(String text) throws UnfitException {
    if (this != CHECKED_AND_COMPOSED) {
      return text;
    }
    if (HALF_PAIR.matcher(text).find()) {
      throw new UnfitException(
          "a JSON string has an escape for half of a surrogate pair, as when an emoji is cut in two;"
              + " write both halves or neither");
    }
    return Values.composed(text);
  }

  private BigDecimal readNumber(JsonParser json) throws IOException, UnfitException {
    BigDecimal number;
    try {
      number = json.getDecimalValue();
    } catch (NumberFormatException | JsonProcessingException exponentPastInt) {
      throw new UnfitException(NUMBER_TOO_LARGE);
    }
    if (this != TRUSTED && !Decimals.isWithinLimits(number)) {
      throw new UnfitException(NUMBER_TOO_LARGE);
    }
    return number;
  }

  private List<@Nullable Object> readList(JsonParser json) throws IOException, UnfitException {
    List<@Nullable Object> items = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      items.add(read(json));
    }
    return items;
  }

  private Map<String, @Nullable Object> readMap(JsonParser json)
      throws IOException, UnfitException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (String name = nextName(json); name != null; name = nextName(json)) {
      json.nextToken();
      if (members.containsKey(name)) {
        throw UnfitException.repeated(name);
      }
      members.put(name, read(json));
    }
    return members;
  }
}
