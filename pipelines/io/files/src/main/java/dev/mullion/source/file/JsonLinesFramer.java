package dev.mullion.source.file;

import static dev.mullion.source.file.RecordWindow.EOF;

import dev.mullion.row.Values;
import java.io.IOException;
import java.util.BitSet;

/**
 * Finds JSON objects that are mostly one to a line, but may span lines or share one. An object that
 * is broken ends with its first line, so that it cannot swallow the good ones below it.
 */
final class JsonLinesFramer implements Framer {
  private static final int BROKEN = -1;

  private final BitSet isArray = new BitSet();
  private boolean isFirst = true;
  private boolean unpaired;
  private boolean sharesLine;
  private int breaks;

  @Override
  public boolean next(RecordWindow window) throws IOException {
    if (!window.begin()) {
      return false;
    }
    sharesLine = window.byteBefore() == '}';
    unpaired = false;
    if (!isFirst && !sharesLine) {
      // No object goes on with { after }, so the usual line needs no pairing of its brackets.
      int end = window.findBreakOr('\n', 0);
      if (end > 0
          && window.peek(end - 1) == '}'
          && window.peekIfRead(end + (window.peekIfRead(end + 1) == '\n' ? 2 : 1)) == '{') {
        unpaired = true;
        window.endWithLine(end, 0);
        return true;
      }
    }
    isFirst = false;
    endByPairing(window);
    return true;
  }

  @Override
  public boolean shorten(RecordWindow window) throws IOException {
    if (!unpaired) {
      return false;
    }
    unpaired = false;
    int length = window.length();
    endByPairing(window);
    return window.length() < length;
  }

  @Override
  public boolean sharesLine() {
    return sharesLine;
  }

  /** A comma between objects is no record. */
  @Override
  public boolean isBlank(RecordWindow window) throws IOException {
    return afterGap(window, 0) >= window.length();
  }

  private void endByPairing(RecordWindow window) throws IOException {
    int first = afterGap(window, 0);
    if (window.peek(first) == '{' && (sharesLine || hasComma(window, 0, first))) {
      window.end(first, 0);
      window.begin();
      first = 0;
    }
    int end = window.peek(first) == '{' ? endOfObject(window, first) : BROKEN;
    if (end == BROKEN) {
      window.endWithLine(window.findBreakOr('\n', 0), 0);
      return;
    }
    int next = afterGap(window, end);
    int c = window.peek(next);
    boolean endsLine = c == '\n' || c == '\r' || c == EOF;
    if (c == '{' || (endsLine && hasComma(window, end, next))) {
      window.end(end, breaks);
    } else {
      window.endWithLine(window.findBreakOr('\n', end), breaks);
    }
  }

  /** The place after the object's last brace. It only pairs brackets; the parser does the rest. */
  private int endOfObject(RecordWindow window, int opening) throws IOException {
    breaks = 0;
    int depth = 0;
    int last = ':';
    for (int at = opening; ; at++) {
      int c = window.peek(at);
      switch (c) {
        case EOF -> {
          return BROKEN;
        }
        case '"' -> {
          int closing = JsonFramer.endOfString(window, at);
          if (closing == at || window.peek(closing) != '"') {
            return BROKEN;
          }
          at = closing;
        }
        case '{', '[' -> {
          boolean mayBeValue = last == ':' || last == '[' || (last == ',' && isArray.get(depth));
          if (!mayBeValue || depth > Values.MAX_NESTING) {
            return BROKEN;
          }
          isArray.set(++depth, c == '[');
        }
        case '}', ']' -> {
          if (--depth == 0) {
            return at + 1;
          }
        }
        default -> breaks += window.endsLine(at) ? 1 : 0;
      }
      last = JsonFramer.isSpace(c) ? last : c;
    }
  }

  private static int afterGap(RecordWindow window, int from) throws IOException {
    int at = from;
    while (window.peek(at) == ' ' || window.peek(at) == '\t' || window.peek(at) == ',') {
      at++;
    }
    return at;
  }

  private static boolean hasComma(RecordWindow window, int from, int to) throws IOException {
    for (int at = from; at < to; at++) {
      if (window.peek(at) == ',') {
        return true;
      }
    }
    return false;
  }
}
