package dev.mullion.transforms.schema;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Duration;
import org.joda.time.Months;

/** Reads the settings of a SchemaTransform, and refuses those that nothing has read. */
final class ConfigRow {
  private static final Pattern DURATION = Pattern.compile("-?(\\d{1,9}(ms|s|m|h|d|w)){1,6}");
  private static final Pattern PART = Pattern.compile("(\\d+)(ms|s|m|h|d|w)");
  private static final Pattern MONTHS = Pattern.compile("(\\d{1,9})mo");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of(
          "ms",
          1L,
          "s",
          1_000L,
          "m",
          60_000L,
          "h",
          3_600_000L,
          "d",
          86_400_000L,
          "w",
          604_800_000L);

  private final Row row;
  private final String owner;
  private final Set<String> read = new HashSet<>();

  /** Takes what to call the settings' owner in a refusal. */
  ConfigRow(Row row, String owner) {
    this.row = row;
    this.owner = owner;
  }

  <T> Optional<T> find(String name, Class<T> type) {
    read.add(name);
    return Optional.ofNullable(type.cast(row.getValue(name)));
  }

  <T> T require(String name, Class<T> type) {
    return find(name, type).orElseThrow(() -> lacks(name));
  }

  <T> List<T> list(String name, Class<T> type) {
    read.add(name);
    Collection<?> items = row.getArray(name);
    return items == null ? List.of() : items.stream().map(type::cast).toList();
  }

  boolean isOn(String name) {
    return find(name, Boolean.class).orElse(false);
  }

  Optional<Duration> findDuration(String name) {
    return find(name, String.class).map(text -> duration(name, text));
  }

  Duration requireDuration(String name) {
    return duration(name, require(name, String.class));
  }

  /** Gives a required length to the one of the functions that takes its kind. */
  <T> T length(String name, Function<Duration, T> ofDuration, Function<Months, T> ofMonths) {
    String text = require(name, String.class);
    Matcher months = MONTHS.matcher(text);
    return months.matches()
        ? ofMonths.apply(Months.months(Integer.parseInt(months.group(1))))
        : ofDuration.apply(duration(name, text));
  }

  static Duration duration(String name, String text) {
    if (!DURATION.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "%s (\"%s\") is not a duration; write whole numbers with units, as in 250ms, 30s, 1h30m or 1d"
              .formatted(name, text));
    }
    long total =
        PART.matcher(text)
            .results()
            .mapToLong(
                part ->
                    Long.parseLong(part.group(1)) * requireNonNull(UNIT_MILLIS.get(part.group(2))))
            .sum();
    return Duration.millis(text.startsWith("-") ? -total : total);
  }

  void refuseUnread() {
    for (String name : row.getSchema().getFieldNames()) {
      if (!read.contains(name) && row.getValue(name) != null) {
        throw new IllegalArgumentException(
            "%s has no use for \"%s\" beside its other settings; remove it".formatted(owner, name));
      }
    }
  }

  private IllegalArgumentException lacks(String name) {
    return new IllegalArgumentException("%s needs \"%s\"".formatted(owner, name));
  }
}
