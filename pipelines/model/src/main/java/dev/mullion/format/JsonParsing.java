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
import dev.mullion.column.BatchBuilder;
import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import dev.mullion.row.JsonTree;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object as a row, skipping the members that nobody wants. */
final class JsonParsing implements RecordParser {
  /** Bounds the caches when every record brings new names. */
  private static final int MAX_REMEMBERED = 1_024;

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
  public boolean scan(byte[] bytes, int start, int length, BatchBuilder out) {
    return scanner.scan(bytes, start, length, out);
  }

  @Override
  public Row parse(String record) throws UnreadableException {
    // RecordText has composed every character that is not escaped.
    JsonTree tree = record.contains("\\u") ? JsonTree.CHECKED_AND_COMPOSED : JsonTree.CHECKED;
    try (JsonParser json = FACTORY.createParser(record)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new UnreadableException("the record is not a JSON object, as in {\"name\": 1}");
      }
      Row row = readRow(json, tree);
      if (json.nextToken() != null) {
        throw new UnreadableException("more JSON follows the object; put each on its own line");
      }
      return row;
    } catch (JsonTree.UnfitException e) {
      throw new UnreadableException(String.valueOf(e.getMessage()));
    } catch (StreamConstraintsException e) {
      throw new UnreadableException(
          e.getOriginalMessage().contains("nesting")
              ? "the JSON is past the nesting limit of " + Values.MAX_NESTING + " levels"
              : JsonTree.NUMBER_TOO_LARGE);
    } catch (JsonProcessingException e) {
      throw new UnreadableException("the record is not valid JSON" + detailOf(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Row readRow(JsonParser json, JsonTree tree) throws IOException, JsonTree.UnfitException {
    names.clear();
    values.clear();
    for (String name = tree.nextName(json); name != null; name = tree.nextName(json)) {
      json.nextToken();
      if (isWanted(name)) {
        names.add(name);
        values.add(tree.read(json));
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

  private Layout sharedLayout() throws JsonTree.UnfitException {
    Layout layout = layouts.get(names);
    if (layout == null) {
      Set<String> seen = new HashSet<>();
      for (String name : names) {
        if (!seen.add(name)) {
          throw JsonTree.UnfitException.repeated(name);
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
