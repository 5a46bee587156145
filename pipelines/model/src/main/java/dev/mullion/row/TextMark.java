package dev.mullion.row;

/** What a source knows about the mark that starts a fraction. Savepoints hold the symbols. */
public enum TextMark {
  /** Nothing: {@code 1.250} is one and a quarter, and {@code 1,250} is ambiguous. */
  UNSTATED('?'),
  /** Only that the file's separator is a semicolon, which makes {@code 1.250} ambiguous too. */
  UNSTATED_IN_SEMICOLON_FILE(';'),
  POINT('.'),
  COMMA(','),
  /** Only on a date, which is no number: its file puts the day before the month. */
  DAY_FIRST_DATE('d'),
  MONTH_FIRST_DATE('m');

  final char symbol;

  TextMark(char symbol) {
    this.symbol = symbol;
  }

  static TextMark withSymbol(int symbol) {
    for (TextMark mark : values()) {
      if (mark.symbol == symbol) {
        return mark;
      }
    }
    throw new IllegalArgumentException("no decimal mark has the symbol " + symbol);
  }

  /** A plain string, or a {@link MarkedText} where this mark could bear on the text's number. */
  public Object text(String text) {
    boolean matters = this != UNSTATED && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0);
    return matters ? new MarkedText(text, this) : text;
  }
}
