package dev.mullion.format;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows as CSV.
 *
 * @param separator a comma or a tab
 * @param escapesFormulas whether text that a spreadsheet would run as a formula gets a leading
 *     apostrophe, which marks it as text. Text that is a signed number does not, since all of a CSV
 *     source's numbers are text.
 */
public record CsvLines(char separator, ZoneId zone, boolean escapesFormulas) implements LineFormat {
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[+-][0-9.,]*+(?:(?<=[0-9.])[eE][+-]?[0-9]+)?");

  /** A spreadsheet may split on other separators than ours, and so start a cell mid-text. */
  private static final String NEEDS_QUOTES = "\"\n\r,;\t";

  private static final boolean[] PLAIN_ASCII = new boolean[128];

  static {
    for (int c = 0; c < PLAIN_ASCII.length; c++) {
      PLAIN_ASCII[c] = NEEDS_QUOTES.indexOf(c) < 0;
    }
  }

  @Override
  public String header(Layout layout) {
    return join(layout.names());
  }

  @Override
  public void write(Row row, LineBuffer out) {
    int start = out.size();
    for (int i = 0, size = row.layout().size(); i < size; i++) {
      writeCell(i, row.get(i), out);
    }
    endLine(start, out);
  }

  /** The line that holds these values. */
  public String join(List<? extends @Nullable Object> values) {
    LineBuffer line = new LineBuffer();
    for (int i = 0; i < values.size(); i++) {
      writeCell(i, values.get(i), line);
    }
    endLine(0, line);
    return line.toString();
  }

  private void writeCell(int index, @Nullable Object value, LineBuffer out) {
    if (index > 0) {
      out.write(separator);
    }
    if (value instanceof BigDecimal number) {
      out.writeNumber(number);
    } else if (value != null) {
      String text = Values.text(value, zone);
      String cell = escapesFormulas && Values.isText(value) && isFormula(text) ? "'" + text : text;
      if (!out.writeIfAllIn(cell, PLAIN_ASCII)) {
        boolean quoted = StringUtils.containsAny(cell, NEEDS_QUOTES);
        out.writeText(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
      }
    }
  }

  /** Readers skip an empty line. */
  private static void endLine(int start, LineBuffer out) {
    if (out.size() == start) {
      out.writeText("\"\"");
    }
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
