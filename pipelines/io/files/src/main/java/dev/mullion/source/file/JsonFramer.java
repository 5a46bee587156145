package dev.mullion.source.file;

import static dev.mullion.source.file.RecordWindow.EOF;

import java.io.IOException;

/**
 * Finds JSON values that are not one to a line: the items of an array, or objects that were printed
 * over several lines. It only pairs brackets; the parser judges what is between them.
 */
final class JsonFramer implements Framer {
  private final boolean inArray;

  private JsonFramer(boolean inArray) {
    this.inArray = inArray;
  }

  /** The framer for the JSON that begins at the window. */
  static Framer suiting(RecordWindow window) throws IOException {
    int first = skipSpace(window, 0);
    if (window.peek(first) == '[') {
      int item = window.peek(skipSpace(window, first + 1));
      return item == '{' || item == ']' ? new JsonFramer(true) : new JsonLinesFramer();
    }
    boolean spreadOut =
        window.peek(first) == '{'
            && (window.peek(first + 1) == '\n' || window.peek(first + 1) == '\r');
    return spreadOut ? new JsonFramer(false) : new JsonLinesFramer();
  }

  @Override
  public boolean next(RecordWindow window) throws IOException {
    int lastMark = skipToValue(window);
    if (!window.begin()) {
      if (inArray && lastMark != ']') {
        throw new IOException(
            "the JSON array is never closed, so the file may have been cut short");
      }
      return false;
    }
    endValue(window);
    return true;
  }

  @Override
  public boolean sharesLine() {
    return true;
  }

  /** Ends the record with the value at which the window has begun. */
  static void endValue(RecordWindow window) throws IOException {
    int at = 0;
    int breaks = 0;
    int depth = 0;
    do {
      switch (window.peek(at)) {
        case '"' -> at = endOfString(window, at);
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        default -> breaks += window.endsLine(at) ? 1 : 0;
      }
      at++;
    } while (depth > 0 ? window.peek(at) != EOF : !endsValue(window, at));
    window.end(at, breaks);
  }

  /** Passes the spaces, commas and outer brackets before a value, and returns the last mark. */
  private static int skipToValue(RecordWindow window) throws IOException {
    window.begin();
    int lastMark = EOF;
    int breaks = 0;
    int at = 0;
    for (; ; at++) {
      int c = window.peek(at);
      if (c == ',' || c == ']' || (c == '[' && lastMark != ',' && lastMark != '[')) {
        lastMark = c;
      } else if (isSpace(c)) {
        breaks += window.endsLine(at) ? 1 : 0;
      } else {
        break;
      }
    }
    window.end(at, breaks);
    return lastMark;
  }

  /** The place of a string's last byte. One that is not closed stops before the line's end. */
  static int endOfString(RecordWindow window, int opening) throws IOException {
    boolean escaped = false;
    for (int at = opening + 1; ; at++) {
      int c = window.peek(at);
      if (c == EOF || c == '\n' || c == '\r') {
        return at - 1;
      }
      if (c == '"' && !escaped) {
        return at;
      }
      escaped = c == '\\' && !escaped;
    }
  }

  private static boolean endsValue(RecordWindow window, int at) throws IOException {
    if (window.peek(at - 1) == '}' || window.peek(at - 1) == ']') {
      return true;
    }
    int c = window.peek(at);
    return c == EOF || c == ',' || c == ']' || c == '\n' || c == '\r';
  }

  static int skipSpace(RecordWindow window, int from) throws IOException {
    int at = from;
    while (isSpace(window.peek(at))) {
      at++;
    }
    return at;
  }

  static boolean isSpace(int c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
  }
}
