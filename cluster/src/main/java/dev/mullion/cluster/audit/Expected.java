package dev.mullion.cluster.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The rows that a reader of one stream must end with, spelled as by {@link Values}. */
final class Expected {
  private final List<String> identity;
  private final List<String> content;
  private final Map<String, String> rows = new LinkedHashMap<>();

  /**
   * Takes names with spaces between them.
   *
   * @param identity the fields that tell one result from another
   * @param content the other fields to compare
   */
  Expected(String identity, String content) {
    this.identity = List.of(identity.split(" "));
    this.content = List.of(content.split(" "));
  }

  /** Adds a row, given the values of its identity and then those of its content. */
  void add(@Nullable Object... values) {
    String which = spell(identity, values, 0);
    if (rows.put(which, spell(content, values, identity.size())) != null) {
      throw new IllegalStateException("two results are expected for " + which);
    }
  }

  List<String> identity() {
    return identity;
  }

  List<String> content() {
    return content;
  }

  /** The content of each identity. */
  Map<String, String> rows() {
    return rows;
  }

  private static String spell(List<String> fields, @Nullable Object[] values, int first) {
    StringJoiner text = new StringJoiner(" ");
    for (int i = 0; i < fields.size(); i++) {
      text.add(fields.get(i) + "=" + values[first + i]);
    }
    return text.toString();
  }
}
