package dev.mullion.sink.console;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row's cells between tabs, for a {@link AlignedTable} to align. No cell can steer the terminal.
 */
record TableCells(ZoneId zone) implements LineFormat {
  static final String BETWEEN_CELLS = "\t";

  /** Control characters, line separators, and the marks that reverse the direction of text. */
  private static final Pattern HARMFUL = Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");

  @Override
  public String header(Layout layout) {
    return join(layout.names());
  }

  @Override
  public void write(Row row, LineBuffer out) {
    out.writeText(join(row.values()));
  }

  private String join(List<? extends @Nullable Object> values) {
    StringJoiner line = new StringJoiner(BETWEEN_CELLS);
    for (Object value : values) {
      line.add(value == null ? "" : harmless(Values.text(value, zone)));
    }
    return line.toString();
  }

  private static String harmless(String text) {
    return HARMFUL
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  private static String escape(char c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(c);
    };
  }
}
