package dev.mullion.format;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.RegexLimits;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code parse: 'REGEX'}: makes the named groups of a line its fields. RE2/J matches in time linear
 * in the line, whatever the pattern.
 *
 * @param groups their names, from left to right
 */
public record LinePattern(String regex, List<String> groups) implements Serializable {
  /** The pattern of a source or a table, or null if it has none. */
  public static @Nullable LinePattern read(Settings settings) {
    return settings.find("parse").map(LinePattern::of).orElse(null);
  }

  private static LinePattern of(Setting parse) {
    String regex = Values.composed(parse.text());
    Map<String, Integer> groups;
    try {
      RegexLimits.check(regex);
      groups = Pattern.compile(regex).namedGroups();
    } catch (ExpressionException e) {
      throw parse.error("parse: " + e.getMessage());
    } catch (PatternSyntaxException e) {
      throw parse.invalid(
          "has an error: %s: %s; the syntax is RE2's, without lookaround or backreferences"
              .formatted(e.getDescription(), e.getPattern()));
    }
    if (groups.isEmpty()) {
      throw parse.invalid("has no named group; write each field as (?P<status>\\d+)");
    }
    return new LinePattern(
        regex,
        groups.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .toList());
  }

  /** The groups, and then the whole {@code line} if that is among the {@code named} fields. */
  public Layout layout(Collection<String> named) {
    boolean wantsLine =
        named.stream().anyMatch(name -> RecordParser.TEXT_LAYOUT.indexOf(name) != Layout.ABSENT);
    return Layout.of(groups).plus(wantsLine ? RecordParser.TEXT_LAYOUT.names() : List.of());
  }

  /** A parser for one thread, whose rows have the {@link #layout}. */
  public RecordParser parser(Collection<String> named) {
    Layout layout = layout(named);
    Matcher match = Pattern.compile(regex).matcher("");
    return line -> {
      if (!match.reset(line).find()) {
        throw new UnreadableException("the line does not match the pattern in parse");
      }
      @Nullable Object[] values = new Object[layout.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = i < groups.size() ? match.group(groups.get(i)) : line;
      }
      return Row.of(layout, values);
    };
  }
}
