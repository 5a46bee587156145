package dev.mullion.format;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe, which
 * marks it as text; text that is a signed number does not, since all of a CSV source's numbers are
 * text.
 */
public record CsvLines(char separator, ZoneId zone) implements LineFormat {
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[+-][0-9.,]*+(?:(?<=[0-9.])[eE][+-]?[0-9]+)?");

  @Override
  public String header(Layout layout) {
    return join(layout.names());
  }

  @Override
  public String line(Row row) {
    return join(row.values());
  }

  /** The line that holds these values. */
  public String join(List<? extends @Nullable Object> values) {
    StringBuilder line = new StringBuilder(128);
    for (int i = 0; i < values.size(); i++) {
      if (i > 0) {
        line.append(separator);
      }
      Object value = values.get(i);
      if (value != null) {
        String text = Values.text(value, zone);
        append(Values.isText(value) && isFormula(text) ? "'" + text : text, line);
      }
    }
    // Readers skip an empty line.
    return line.isEmpty() ? "\"\"" : line.toString();
  }

  private void append(String cell, StringBuilder line) {
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      // A spreadsheet may split on other separators than ours, and so start a cell mid-text.
      if (c == separator
          || c == '"'
          || c == '\n'
          || c == '\r'
          || c == ','
          || c == ';'
          || c == '\t') {
        line.append('"').append(cell.replace("\"", "\"\"")).append('"');
        return;
      }
    }
    line.append(cell);
  }

  private static boolean isFormula(String text) {
    String start = text.stripLeading();
    if (start.isEmpty()) {
      return false;
    }
    return switch (start.charAt(0)) {
      case '=', '@' -> true;
      case '+', '-' -> !SIGNED_NUMBER.matcher(start.stripTrailing()).matches();
      default -> text.charAt(0) == '\t' || text.charAt(0) == '\r';
    };
  }
}
