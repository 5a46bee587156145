package dev.mullion.source.file;

import static dev.mullion.source.file.RecordWindow.EOF;
import static java.util.stream.Collectors.joining;

import dev.mullion.format.RecordText;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Layout;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * {@code records: data.items}: finds the items of an array inside each JSON document, and holds
 * nothing else of it. An array on the way stands for each of its items.
 */
final class NestedArrayFramer implements Framer {
  private static final int MOST_LISTED = 20;
  private static final int LONGEST_LISTED = 200;

  /** An object or an array that is open, and the names that lead to it. */
  private record OpenValue(boolean isArray, String path) {}

  private final String written;
  private final String wanted;
  private final Deque<OpenValue> open = new ArrayDeque<>();
  private final Set<String> arraysSeen = new LinkedHashSet<>();
  private boolean hasDocument;
  private boolean found;

  /** Whether the innermost open value is the wanted array. */
  private boolean inItems;

  NestedArrayFramer(String path) {
    this.written = path;
    this.wanted = Layout.fold(path);
  }

  @Override
  public boolean next(RecordWindow window) throws IOException {
    while (true) {
      int c = skipGap(window);
      OpenValue parent = open.peek();
      if (c == EOF) {
        checkEnd();
        return false;
      } else if (c == '}' || c == ']') {
        if (parent == null || parent.isArray != (c == ']')) {
          throw invalid("a bracket closes nothing");
        }
        open.pop();
        inItems = false;
        window.end(1, 0);
      } else if (inItems) {
        JsonFramer.endValue(window);
        return true;
      } else if (parent == null) {
        if (c != '{' && c != '[') {
          throw invalid("a document must begin with { or [");
        }
        hasDocument = true;
        enter(window, "");
      } else {
        enter(window, parent.isArray ? parent.path : pathOfMember(window, parent.path));
      }
    }
  }

  @Override
  public boolean sharesLine() {
    return true;
  }

  /** Opens the object or array at the window, or passes any other value. */
  private void enter(RecordWindow window, String path) throws IOException {
    int c = window.peek(0);
    boolean isWanted =
        path.length() <= written.length() + LONGEST_LISTED && Layout.fold(path).equals(wanted);
    if (isWanted && c != '[' && c != 'n' && c != EOF) {
      throw new MissingFieldException(
          "records names %s, which is not an array; name the array of events, as in records: data.items"
              .formatted(Values.describe(written)));
    }
    found |= isWanted;
    if (c == '{' || c == '[') {
      if (open.size() >= Values.MAX_NESTING) {
        throw new IOException(
            "the JSON is past the nesting limit of " + Values.MAX_NESTING + " levels");
      }
      open.push(new OpenValue(c == '[', path));
      inItems = isWanted;
      if (c == '[' && !path.isEmpty() && arraysSeen.size() < MOST_LISTED) {
        arraysSeen.add(path);
      }
      window.end(1, 0);
    } else if (c == '"') {
      window.end(endOfString(window), 0);
    } else {
      int at = 0;
      while (Character.isLetterOrDigit(window.peek(at)) || "+-.".indexOf(window.peek(at)) >= 0) {
        at++;
      }
      if (at == 0 && c != EOF) {
        throw invalid("a value is missing");
      }
      window.end(at, 0);
    }
  }

  /** Passes a member's name and colon. */
  private String pathOfMember(RecordWindow window, String parent) throws IOException {
    if (window.peek(0) != '"') {
      throw invalid("a member's name must be in double quotes");
    }
    int end = endOfString(window);
    // A longer name cannot be on the path, and would otherwise be held for each level below it.
    int kept = Math.min(end - 2, 6 * written.length() + LONGEST_LISTED);
    String name = unescaped(RecordText.raw(window.bytes(), window.start() + 1, kept));
    window.end(end, 0);
    if (skipGap(window) != ':') {
      throw invalid("a colon must follow a member's name");
    }
    window.end(1, 0);
    skipGap(window);
    return parent.isEmpty() ? name : parent + "." + name;
  }

  private static String unescaped(String name) {
    try {
      return name.contains("\\") ? String.valueOf(Json.parse('"' + name + '"', "")) : name;
    } catch (BadValueException e) {
      return name;
    }
  }

  private static int endOfString(RecordWindow window) throws IOException {
    int closing = JsonFramer.endOfString(window, 0);
    if (closing == 0 || window.peek(closing) != '"') {
      throw invalid("a string is not closed");
    }
    return closing + 1;
  }

  /** Begins the window after any spaces and commas, and returns the byte there. */
  private static int skipGap(RecordWindow window) throws IOException {
    window.begin();
    int breaks = 0;
    int at = 0;
    for (; JsonFramer.isSpace(window.peek(at)) || window.peek(at) == ','; at++) {
      breaks += window.endsLine(at) ? 1 : 0;
    }
    window.end(at, breaks);
    window.begin();
    return window.peek(0);
  }

  private void checkEnd() throws IOException {
    if (!open.isEmpty()) {
      throw new IOException(
          "the JSON document is never closed, so the file may have been cut short");
    }
    if (hasDocument && !found) {
      throw new MissingFieldException(
          "no array %s, which records names; %s"
              .formatted(
                  Values.describe(written),
                  arraysSeen.isEmpty()
                      ? "remove records if the objects themselves are the events"
                      : arraysSeen.stream()
                          .map(Values::describe)
                          .collect(joining(", ", "its arrays are ", ""))));
    }
  }

  private static IOException invalid(String problem) {
    return new IOException("the JSON around the records is not valid, or is cut short: " + problem);
  }
}
