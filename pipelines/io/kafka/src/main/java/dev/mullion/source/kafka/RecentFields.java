package dev.mullion.source.kafka;

import static java.util.stream.Collectors.joining;

import dev.mullion.job.Spelling;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Looks in a topic's records for the fields that a job names. */
final class RecentFields {
  private static final int MOST_KEPT = 1_000;
  private static final int MOST_LISTED = 30;
  private static final int LONGEST_NAME = 200;

  /** Each field that no record has had, as the job spells it, to its folded spelling. */
  private final Map<String, String> missing = new LinkedHashMap<>();

  private final Set<String> found = new LinkedHashSet<>();
  private final Set<String> twins;
  private boolean hasRecords;

  /** Takes the names, and those among them that match only as they are spelled. */
  RecentFields(Collection<String> named, Set<String> twins) {
    this.twins = twins;
    named.forEach(name -> missing.put(name, Layout.fold(name)));
  }

  /** Takes a whole row, and returns whether a field is still missing. */
  boolean add(Row row) {
    add("", row.toMap());
    hasRecords = true;
    return !missing.isEmpty();
  }

  private void add(String parent, Map<?, ?> object) {
    for (Map.Entry<?, ?> member : object.entrySet()) {
      String path = parent + member.getKey();
      String folded = Layout.fold(path);
      missing
          .entrySet()
          .removeIf(
              name ->
                  twins.contains(name.getKey())
                      ? name.getKey().equals(path)
                      : name.getValue().equals(folded));
      if (found.size() < MOST_KEPT && path.length() < LONGEST_NAME) {
        found.add(path);
      }
      if (member.getValue() instanceof Map<?, ?> inner) {
        add(path + ".", inner);
      }
    }
  }

  /** Whether a record has had this named field. */
  boolean has(String name) {
    return !missing.containsKey(name);
  }

  boolean hasRecords() {
    return hasRecords;
  }

  /** The field that {@code name} is most likely a slip for. */
  Optional<String> nearMiss(String name) {
    return Spelling.nearest(name, found);
  }

  /** Says that no record of {@code topic} has the field {@code name}, and what they have. */
  String describe(String name, String topic) {
    String listed =
        found.stream()
            .sorted(
                Comparator.comparing(
                    field -> LevenshteinDistance.getDefaultInstance().apply(name, field)))
            .limit(MOST_LISTED)
            .map(Values::describe)
            .collect(joining(", ", "", found.size() > MOST_LISTED ? " and more" : ""));
    return "no recent record of the topic %s has a field %s; %s"
        .formatted(
            topic,
            Values.describe(name),
            nearMiss(name)
                .map(near -> "did you mean " + Values.describe(near) + "?")
                .orElse(
                    found.isEmpty()
                        ? "they have none"
                        : "the nearest that they have are " + listed));
  }
}
