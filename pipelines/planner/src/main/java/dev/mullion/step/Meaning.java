package dev.mullion.step;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give a step's state its meaning, each in one spelling however it was written.
 * One at its default is left out. Savepoints hold this text, and a resumed job's must be the same.
 */
final class Meaning {
  private final Map<String, String> settings = new LinkedHashMap<>();

  /** Adds a setting, unless {@code value} is null. */
  Meaning with(String name, @Nullable Object value) {
    if (value != null) {
      settings.put(
          name, value instanceof Duration length ? Words.length(length) : value.toString());
    }
    return this;
  }

  Meaning withIf(boolean isSet, String name, Object value) {
    return isSet ? with(name, value) : this;
  }

  Map<String, String> settings() {
    return settings;
  }

  @Override
  public String toString() {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + ": " + setting.getValue())
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
