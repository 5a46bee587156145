package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.job.Span;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What gives a step's state its meaning. Savepoints hold it, and a resumed job's must be the same,
 * so its text is fixed.
 *
 * @param settings each in one spelling however it was written, and left out if at its default. The
 *     launcher compares these, and can name the one that changed
 * @param label what the state's bytes rest on and the library cannot know: the key and the
 *     aggregates. Every shard stores it, and so refuses state that no launcher has looked at
 */
public record StateFingerprint(Map<String, String> settings, String label) {
  /** The one setting that may change on resuming. */
  public static final String COMPUTE = "compute";

  public static final StateFingerprint EMPTY = new StateFingerprint(Map.of(), "");

  public StateFingerprint {
    settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
  }

  /** That of one setting, whose value may be a fingerprint of the settings inside it. */
  public static StateFingerprint of(String name, @Nullable Object value) {
    return EMPTY.with(name, value);
  }

  /** This with one more setting, unless {@code value} is null. */
  public StateFingerprint with(String name, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    Map<String, String> more = new LinkedHashMap<>(settings);
    more.put(name, value instanceof Duration length ? Span.format(length) : value.toString());
    return new StateFingerprint(more, label);
  }

  public StateFingerprint withIf(boolean isSet, String name, @Nullable Object value) {
    return isSet ? with(name, value) : this;
  }

  /** This, for state that holds the aggregates of {@code compute}. */
  public StateFingerprint computing(Compute compute) {
    return new StateFingerprint(
        with(COMPUTE, compute).settings, label + ", " + compute.stateLabel());
  }

  /** This, for state that also holds a join's other side, by {@code key}. */
  public StateFingerprint joining(StepKey key) {
    return new StateFingerprint(
        with("join.key", key.formulas()).settings, label + ", other key " + key.names());
  }

  StateFingerprint keyedBy(StepKey key) {
    List<String> names = key.names();
    StateFingerprint keyed =
        withIf(!names.isEmpty(), "key", names.size() == 1 ? names.get(0) : names)
            .with("key", key.formulas());
    return new StateFingerprint(keyed.settings, "key " + names + label);
  }

  /** The settings as a job file would have them: {@code {type: fixed, size: 1m}}. */
  @Override
  public String toString() {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + ": " + setting.getValue())
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
