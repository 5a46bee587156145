package dev.mullion.job;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A YAML mapping. Call {@link #only} first, so that a misspelt key is reported as that and not as a
 * missing one.
 */
public final class Settings {
  private final Setting self;
  private final Map<String, Setting> entries;
  private final Set<String> shared;

  Settings(Setting self, Map<String, Setting> entries, Set<String> shared) {
    this.self = self;
    this.entries = entries;
    this.shared = shared;
  }

  /** Refuses every key but {@code keys}, naming the nearest. */
  public Settings only(String... keys) {
    return only(List.of(keys));
  }

  /** Refuses every key but {@code keys}, naming the nearest. */
  public Settings only(Collection<String> keys) {
    Set<String> known = new LinkedHashSet<>(keys);
    known.addAll(shared);
    entries.forEach(
        (key, value) -> {
          if (!known.contains(key)) {
            throw value.error("unknown key \"" + key + "\"; " + Spelling.suggest(key, known));
          }
        });
    return this;
  }

  /**
   * These settings, with {@code keys} always let through by {@link #only}: the caller reads them.
   */
  public Settings sharing(String... keys) {
    Set<String> all = new LinkedHashSet<>(shared);
    all.addAll(List.of(keys));
    return new Settings(self, entries, all);
  }

  /** These settings, with those of {@code keys} that they lack taken from {@code outer}. */
  public Settings inheriting(Settings outer, String... keys) {
    Map<String, Setting> all = new LinkedHashMap<>(entries);
    for (String key : keys) {
      outer.find(key).ifPresent(value -> all.putIfAbsent(key, value));
    }
    return new Settings(self, all, shared);
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  public Optional<Setting> find(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  public Setting require(String key) {
    return find(key).orElseThrow(() -> error(name() + " needs \"" + key + "\""));
  }

  /** Like {@link #require(String)}, with a value to show in the fix: {@code add "lag: 10s"}. */
  public Setting require(String key, String example) {
    return find(key)
        .orElseThrow(
            () -> error("%s needs \"%s\"; add, say, %s: %s".formatted(name(), key, key, example)));
  }

  /** The {@linkplain Setting#flag flag} under {@code key}, or false. */
  public boolean isOn(String key) {
    return find(key).map(Setting::flag).orElse(false);
  }

  /** Whether {@code key} is {@code other}. If not, it must be {@code usual}, or absent. */
  public boolean picks(String key, String usual, String other) {
    return find(key).filter(choice -> choice.oneOf(usual, other).equals(other)).isPresent();
  }

  /** Refuses {@code key} if it is there: {@code job.yaml:7: KEY REASON}. */
  public void refuse(String key, String reason) {
    Setting found = entries.get(key);
    if (found != null) {
      throw found.error(key + " " + reason);
    }
  }

  /** Every key and its value, in the file's order. */
  public Map<String, Setting> entries() {
    return Collections.unmodifiableMap(entries);
  }

  /** The key that this mapping is the value of. */
  public String name() {
    return self.name();
  }

  /** A mistake in the mapping as a whole. */
  public JobException error(String message) {
    return self.error(message);
  }

  /** The mapping on one line, with nothing from the environment. */
  @Override
  public String toString() {
    return entries.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue())
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
