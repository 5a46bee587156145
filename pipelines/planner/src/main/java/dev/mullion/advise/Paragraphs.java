package dev.mullion.advise;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.WordUtils;

/** Lays out headings, sentences and a table for a terminal. */
final class Paragraphs {
  private static final String INDENT = "  ";
  private static final int WIDTH = 96;

  private final StringBuilder text = new StringBuilder();

  void heading(String title) {
    text.append(text.isEmpty() ? "" : "\n").append(title).append('\n');
  }

  void say(String sentences) {
    text.append(INDENT).append(WordUtils.wrap(sentences, WIDTH, "\n" + INDENT, false)).append('\n');
  }

  @SuppressWarnings("AnnotateFormatMethod") // Not worth a dependency on the annotation.
  void say(String format, Object... values) {
    say(String.format(Locale.ROOT, format, values));
  }

  void item(String line) {
    text.append(INDENT).append(INDENT).append(line).append('\n');
  }

  /** Aligns each column to the right, and puts a remark after each row. */
  void table(List<List<String>> rows, List<String> remarks) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (int r = 0; r < rows.size(); r++) {
      var line = new StringBuilder(INDENT);
      for (int i = 0; i < widths.length; i++) {
        String cell = rows.get(r).get(i);
        line.append(" ".repeat(widths[i] - cell.length())).append(cell).append("   ");
      }
      text.append(line.append(remarks.get(r)).toString().stripTrailing()).append('\n');
    }
    text.append('\n');
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
