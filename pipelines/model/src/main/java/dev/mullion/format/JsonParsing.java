package dev.mullion.format;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object as a row, skipping the members that nobody wants. */
final class JsonParsing implements RecordParser {
  /** Bounds the caches when every record brings new names. */
  private static final int MAX_REMEMBERED = 1_024;

  private static final String NUMBER_TOO_LARGE =
      "a number is past the limit of 1,000 digits and an exponent from -1,000 to 1,000";

  private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");

  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          // Python writes NaN by default, and neither it nor a last comma can be misread.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Values.MAX_NESTING)
                  // Room for the zeros of a plain decimal at the limit; the exact check is later.
                  .maxNumberLength(Decimals.MAX_DIGITS + Decimals.MAX_EXPONENT + 10)
                  .maxNameLength(RecordText.MAX_BYTES)
                  .build())
          .build();

  private final Predicate<String> wanted;
  private final JsonScanner scanner;
  private final Map<String, Boolean> verdicts = new HashMap<>();
  private final Map<List<String>, Layout> layouts = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private Layout lastLayout = Layout.of();
  private boolean hasUnicodeEscapes;

  JsonParsing(Predicate<String> wanted) {
    this.wanted = wanted;
    this.scanner = new JsonScanner(wanted);
  }

  static Predicate<String> holdingAnyOf(Collection<String> named) {
    Set<String> roots =
        named.stream()
            .flatMap(name -> Field.named(name).roots().stream())
            .map(Layout::fold)
            .collect(toSet());
    return name -> roots.contains(Layout.fold(name));
  }

  @Override
  public @Nullable Row scan(byte[] bytes, int start, int length) {
    return scanner.scan(bytes, start, length);
  }

  @Override
  public Row parse(String record) throws UnreadableException {
    hasUnicodeEscapes = record.contains("\\u");
    try (JsonParser json = FACTORY.createParser(record)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new UnreadableException("the record is not a JSON object, as in {\"name\": 1}");
      }
      Row row = readRow(json);
      if (json.nextToken() != null) {
        throw new UnreadableException("more JSON follows the object; put each on its own line");
      }
      return row;
    } catch (StreamConstraintsException e) {
      throw new UnreadableException(
          e.getOriginalMessage().contains("nesting")
              ? "the JSON is past the nesting limit of " + Values.MAX_NESTING + " levels"
              : NUMBER_TOO_LARGE);
    } catch (JsonProcessingException e) {
      throw new UnreadableException("the record is not valid JSON" + detailOf(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Row readRow(JsonParser json) throws IOException, UnreadableException {
    names.clear();
    values.clear();
    for (String name = nextName(json); name != null; name = nextName(json)) {
      json.nextToken();
      if (isWanted(name)) {
        names.add(name);
        values.add(readValue(json));
      } else {
        json.skipChildren();
      }
    }
    if (!names.equals(lastLayout.names())) {
      lastLayout = sharedLayout();
    }
    return Row.of(lastLayout, values.toArray());
  }

  private boolean isWanted(String name) {
    if (verdicts.size() > MAX_REMEMBERED) {
      verdicts.clear();
    }
    Boolean verdict = verdicts.get(name);
    return verdict != null ? verdict : verdicts.computeIfAbsent(name, wanted::test);
  }

  private Layout sharedLayout() throws UnreadableException {
    Layout layout = layouts.get(names);
    if (layout == null) {
      Set<String> seen = new HashSet<>();
      for (String name : names) {
        if (!seen.add(name)) {
          throw repeated(name);
        }
      }
      if (layouts.size() > MAX_REMEMBERED) {
        layouts.clear();
      }
      layout = Layout.of(names);
      layouts.put(layout.names(), layout);
    }
    return layout;
  }

  private @Nullable Object readValue(JsonParser json) throws IOException, UnreadableException {
    return switch (json.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.isNaN() ? json.getText() : readNumber(json);
      case START_ARRAY -> readList(json);
      case START_OBJECT -> readMap(json);
      default -> asIfUnescaped(json.getText());
    };
  }

  private @Nullable String nextName(JsonParser json) throws IOException, UnreadableException {
    String name = json.nextFieldName();
    return name == null ? null : asIfUnescaped(name);
  }

  /** Holds escaped characters to the rules that {@link RecordText} applied to all the others. */
  private String asIfUnescaped(String text) throws UnreadableException {
    if (!hasUnicodeEscapes) {
      return text;
    }
    if (HALF_PAIR.matcher(text).find()) {
      throw new UnreadableException(
          "a JSON string has an escape for half of a surrogate pair, as when an emoji is cut in two;"
              + " write both halves or neither");
    }
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private static BigDecimal readNumber(JsonParser json) throws IOException, UnreadableException {
    BigDecimal number;
    try {
      number = json.getDecimalValue();
    } catch (NumberFormatException | JsonProcessingException exponentPastInt) {
      throw new UnreadableException(NUMBER_TOO_LARGE);
    }
    if (!Decimals.isWithinLimits(number)) {
      throw new UnreadableException(NUMBER_TOO_LARGE);
    }
    return number;
  }

  private List<@Nullable Object> readList(JsonParser json) throws IOException, UnreadableException {
    List<@Nullable Object> items = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      items.add(readValue(json));
    }
    return items;
  }

  private Map<String, @Nullable Object> readMap(JsonParser json)
      throws IOException, UnreadableException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (String name = nextName(json); name != null; name = nextName(json)) {
      json.nextToken();
      if (members.containsKey(name)) {
        throw repeated(name);
      }
      members.put(name, readValue(json));
    }
    return members;
  }

  private static UnreadableException repeated(String name) {
    return new UnreadableException(
        "a JSON object has the field " + Values.describe(name) + " twice");
  }

  /** Jackson's account, without the parts that speak of its own settings and sources. */
  private static String detailOf(JsonProcessingException e) {
    String what =
        e.getOriginalMessage()
            .replaceFirst(
                "(?s)( \\(start marker| \\(for \\w+ starting|: (maybe|expected) a |: enable `|\n).*",
                "");
    return e.getLocation() == null
        ? ": " + what
        : " at character " + (e.getLocation().getCharOffset() + 1) + ": " + what;
  }
}
