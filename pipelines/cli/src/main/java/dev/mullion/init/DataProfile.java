package dev.mullion.init;

import dev.mullion.job.Span;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pass over a source shows: its fields' types, and what suits an example. */
final class DataProfile {
  private static final int MOST_WINDOWS = 40;
  private static final List<String> SIZES = List.of("1m", "10m", "1h", "1d", "7d");
  private static final long MONTH_MILLIS = Span.parse("30d").millis();

  private static final Pattern LABEL =
      Pattern.compile(
          "(?i).*(id|no|number|code|zip|key|status|type|year|month|day|hour|date|itude|port)|.*time.*|lat|lon|lng");
  private static final Pattern AMOUNT =
      Pattern.compile("(?i).*(amount|total|price|value|qty|quantity|bytes|cost|revenue|sales).*");

  /** The example's own columns. */
  private static final Layout TAKEN =
      Layout.of("window_start", "window_end", "events", "total", "average");

  private final Map<String, FieldProfile> fields = new LinkedHashMap<>();
  private final SourceTrial source;
  private long events;
  private long rejected;
  private @Nullable Rejected firstRejected;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;
  private boolean isComplete;

  private DataProfile(SourceTrial source) {
    this.source = source;
  }

  static DataProfile of(SourceTrial source, long limit) {
    DataProfile profile = new DataProfile(source);
    profile.isComplete = source.scan(limit, profile::observe, profile::reject);
    return profile;
  }

  private void observe(Event<Row> event) {
    events++;
    earliest = Math.min(earliest, event.time());
    latest = Math.max(latest, event.time());
    FieldProfile.forEachLeaf(
        event.value(),
        (name, value) -> {
          FieldProfile field = fields.get(name);
          if (field == null && fields.size() < FieldProfile.MOST_FIELDS) {
            field = new FieldProfile(source.isCsv() || source.has("parse"));
            fields.put(name, field);
          }
          if (field != null) {
            field.observe(value);
          }
        });
  }

  private void reject(Rejected record) {
    if (rejected++ == 0) {
      firstRejected = record;
    }
  }

  long events() {
    return events;
  }

  long rejected() {
    return rejected;
  }

  Optional<Rejected> firstRejected() {
    return Optional.ofNullable(firstRejected);
  }

  /** Whether every record was seen. */
  boolean isComplete() {
    return isComplete;
  }

  /** The type of each field that a job can declare. */
  Map<String, String> types() {
    Map<String, String> types = new LinkedHashMap<>();
    usable()
        .forEach(
            field -> field.getValue().type().ifPresent(type -> types.put(field.getKey(), type)));
    return types;
  }

  Optional<String> key(List<String> timeFields) {
    return usable()
        .filter(
            field ->
                field.getValue().groups(events)
                    && field.getValue().type().equals(Optional.of("text")))
        .map(Map.Entry::getKey)
        .filter(name -> !timeFields.contains(name) && TAKEN.indexOf(name) == Layout.ABSENT)
        .findFirst();
  }

  /** A number that measures something, unlike an id. */
  Optional<String> measure(List<String> timeFields) {
    return usable()
        .filter(field -> field.getValue().isNumber())
        .map(Map.Entry::getKey)
        .filter(
            name ->
                !timeFields.contains(name) && (isAmount(name) || !LABEL.matcher(name).matches()))
        .max(Comparator.comparing(DataProfile::isAmount));
  }

  /** Whether a sum of the field means something, as one of temperatures does not. */
  static boolean isAmount(String field) {
    return AMOUNT.matcher(field).matches();
  }

  Duration span() {
    return Duration.ofMillis(latest - earliest);
  }

  /** A round size that gives a screenful of windows. */
  String windowSize() {
    long least = (latest - earliest) / MOST_WINDOWS;
    return SIZES.stream()
        .filter(size -> Span.parse(size).millis() >= least)
        .findFirst()
        .orElse(least <= MONTH_MILLIS ? "1mo" : "12mo");
  }

  /** Leaves out a column whose name is missing or repeated, and an object that is also a value. */
  private Stream<Map.Entry<String, FieldProfile>> usable() {
    boolean hasHeader = !source.header().isEmpty();
    return fields.entrySet().stream()
        .filter(
            field ->
                !hasHeader
                    || source.header().contains(field.getKey())
                    || isFirstAndUnique(field.getKey()))
        .filter(
            field ->
                source.isCsv()
                    || fields.keySet().stream()
                        .noneMatch(other -> other.startsWith(field.getKey() + ".")));
  }

  /** The first name may have stood behind a comment's mark. */
  private boolean isFirstAndUnique(String name) {
    return name.equals(fields.keySet().iterator().next())
        && !name.startsWith("column_")
        && fields.keySet().stream().noneMatch(other -> other.startsWith(name + "_"));
  }
}
