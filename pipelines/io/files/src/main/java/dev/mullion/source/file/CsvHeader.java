package dev.mullion.source.file;

import dev.mullion.row.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A CSV file's columns, from its header or from the job.
 *
 * @param names without surrounding spaces, and empty where a column has none
 * @param spaced whether a space follows each separator, as it then does in the rows
 */
record CsvHeader(char separator, List<String> names, boolean spaced) {
  CsvHeader withNames(List<String> newNames) {
    return new CsvHeader(separator, List.copyOf(newNames), spaced);
  }

  boolean has(String name) {
    String folded = Layout.fold(name);
    return names.stream().anyMatch(column -> Layout.fold(column).equals(folded));
  }

  /** The column that {@code name} means, or {@link Layout#ABSENT}. */
  int columnOf(String name) throws IOException {
    List<Integer> exact = new ArrayList<>();
    List<Integer> loose = new ArrayList<>();
    for (int column = 0; column < names.size(); column++) {
      if (Layout.fold(names.get(column)).equals(Layout.fold(name))) {
        (names.get(column).equals(name) ? exact : loose).add(column);
      }
    }
    List<Integer> matches = exact.isEmpty() ? loose : exact;
    if (matches.size() > 1) {
      throw new IOException(
          "the field \"%s\" could be column %d or column %d of the header; rename one of them"
              .formatted(name, matches.get(0) + 1, matches.get(1) + 1));
    }
    return matches.isEmpty() ? Layout.ABSENT : matches.get(0);
  }

  /** How many columns there are up to the last one with a name. */
  int namedColumns() {
    int count = names.size();
    while (count > 0 && names.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }
}
