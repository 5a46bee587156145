package dev.mullion.source.file;

import dev.mullion.format.RecordParser;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notes which named fields JSON records have had. Any one record may lack a field, but one that
 * none has is most likely misspelt, and would otherwise be null throughout without a word.
 */
final class JsonFieldsSeen {
  /** How many records are read whole, to list their fields in the message. */
  private static final int SAMPLE_RECORDS = 200;

  private static final int MAX_SAMPLED_FIELDS = 1_000;

  private final Wanted wanted;
  private final List<String> unseen;
  private final RecordParser wholeParser = RecordParser.json();
  private final Set<String> sampledFields = new LinkedHashSet<>();
  private long records;

  JsonFieldsSeen(Wanted wanted) {
    this.wanted = wanted;
    this.unseen = new ArrayList<>(wanted.names());
  }

  /** Parses as {@code parser} does, and notes each record's fields. */
  RecordParser watching(RecordParser parser) {
    return record -> {
      Row row = parser.parse(record);
      if (!hasSeenAll()) {
        Map<String, ?> fields = row.toMap();
        unseen.removeIf(name -> holds(fields, name, wanted.twins().contains(name)));
        if (records++ < SAMPLE_RECORDS) {
          sample(record);
        }
      }
      return row;
    };
  }

  boolean hasSeenAll() {
    return unseen.isEmpty();
  }

  /** Refuses a field that no record had, unless there were no records to have it. */
  void requireAll() throws Wanted.MissingException {
    if (records > 0 && !hasSeenAll()) {
      throw wanted.missing(unseen.get(0), sampledFields, "");
    }
  }

  private void sample(String record) {
    try {
      addPaths("", wholeParser.parse(record).toMap());
    } catch (UnreadableException e) {
      // Only a field that the job does not use is at fault, and other records will show the rest.
    }
  }

  private void addPaths(String prefix, Map<?, ?> object) {
    object.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?> inner && !inner.isEmpty()) {
            addPaths(prefix + name + ".", inner);
          } else if (sampledFields.size() < MAX_SAMPLED_FIELDS) {
            sampledFields.add(prefix + name);
          }
        });
  }

  /** Unlike {@link Field#get}, this tells a field that is null from one that is absent. */
  private static boolean holds(Map<?, ?> object, String name, boolean exactly) {
    String path = exactly ? name : Layout.fold(name);
    for (Map.Entry<?, ?> member : object.entrySet()) {
      String spelled = member.getKey().toString();
      String key = exactly ? spelled : Layout.fold(spelled);
      if (path.equals(key)
          || (path.startsWith(key + ".")
              && member.getValue() instanceof Map<?, ?> inner
              && holds(inner, path.substring(key.length() + 1), exactly))) {
        return true;
      }
    }
    return false;
  }
}
