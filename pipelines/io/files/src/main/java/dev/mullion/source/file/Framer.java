package dev.mullion.source.file;

import java.io.IOException;

/** Finds where the records of one format begin and end. */
interface Framer {
  /** Each line is a record. */
  Framer LINES =
      window -> {
        if (!window.begin()) {
          return false;
        }
        window.endWithLine(window.findBreakOr('\n', 0), 0);
        return true;
      };

  /** Moves the window to the next record, or returns false at the end of input. */
  boolean next(RecordWindow window) throws IOException;

  /**
   * Looks again at a record that could not be read, and returns whether it has now ended it sooner,
   * because it was really several.
   */
  default boolean shorten(RecordWindow window) throws IOException {
    return false;
  }

  /** Whether an earlier record may have begun on the last one's line. */
  default boolean sharesLine() {
    return false;
  }

  /** Whether the window's record holds nothing, and so is no record at all. */
  default boolean isBlank(RecordWindow window) throws IOException {
    for (int at = 0; at < window.length(); at++) {
      if (window.peek(at) != ' ' && window.peek(at) != '\t') {
        return false;
      }
    }
    return true;
  }
}
