package dev.mullion.source.file;

import dev.mullion.format.RecordParser;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.source.Demand;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notes which named fields JSON records have had. Any one record may lack a field, but one that
 * none has is most likely misspelt, and would otherwise be null throughout without a word.
 */
final class JsonFieldsSeen {
  /** How many records are read whole, to list their fields in the message. */
  private static final int SAMPLE_RECORDS = 200;

  private static final int MAX_SAMPLED_FIELDS = 1_000;

  private final Demand demand;
  private final List<String> kept;
  private final Set<String> seen = new HashSet<>();
  private List<String> lacking;
  private @Nullable String arrayOfObjects;
  private final RecordParser wholeParser = RecordParser.json();
  private final Set<String> sampledFields = new LinkedHashSet<>();
  private long records;

  JsonFieldsSeen(Demand demand) {
    this.demand = demand;
    this.kept = demand.kept();
    this.lacking = demand.lacking(seen::contains);
  }

  /** Parses as {@code parser} does, and notes each record's fields. */
  RecordParser watching(RecordParser parser) {
    return record -> {
      Row row = parser.parse(record);
      if (!hasSeenAll()) {
        Map<String, ?> fields = row.toMap();
        for (String name : kept) {
          if (!seen.contains(name) && holds(fields, name, demand.twins().contains(name))) {
            seen.add(name);
            lacking = demand.lacking(seen::contains);
          }
        }
        if (records++ < SAMPLE_RECORDS) {
          sample(record);
        }
      }
      return row;
    };
  }

  boolean hasSeenAll() {
    return lacking.isEmpty();
  }

  /** Refuses a field that no record had, unless there were no records to have it. */
  void requireAll() throws MissingFieldException {
    if (records > 0 && !hasSeenAll()) {
      throw new MissingFieldException(
          demand.describeLack(lacking.get(0), sampledFields)
              + (arrayOfObjects == null || !seen.isEmpty()
                  ? ""
                  : "; if the events are the items of an array, set records: "
                      + Values.describe(arrayOfObjects)));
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
            if (arrayOfObjects == null
                && value instanceof List<?> items
                && !items.isEmpty()
                && items.get(0) instanceof Map) {
              arrayOfObjects = prefix + name;
            }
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
