package dev.mullion.source;

import dev.mullion.row.ValueType;
import dev.mullion.time.TimeField;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a source's settings say about the types of its fields. Steps are checked against it, and
 * rely on it while they run.
 *
 * @param time the field that gives each event its time, with the reader for its format and zone;
 *     null if the events are timed by a clock. Rows hold that field as it was written, unless it is
 *     also declared.
 * @param declared the fields whose values are always null or of the given type, by the job's names
 *     for them. Every other field is {@link ValueType#ANY}.
 */
public record SourceSchema(@Nullable TimeField time, Map<String, ValueType> declared) {
  public static final SourceSchema UNKNOWN = new SourceSchema(null, Map.of());
}
