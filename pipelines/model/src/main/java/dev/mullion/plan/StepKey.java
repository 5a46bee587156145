package dev.mullion.plan;

import dev.mullion.expr.FieldTypes;
import dev.mullion.row.KeyFields;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code key}: fields of the row, or named expressions. With no parts, all rows share it. */
public record StepKey(List<NamedValue> parts) {
  public static final StepKey NONE = new StepKey(List.of());

  public StepKey {
    parts = List.copyOf(parts);
  }

  public List<String> names() {
    return NamedValue.namesOf(parts);
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  /** The expressions in one spelling, as {@code {h: hour(ts)}}, or null if it has none. */
  public @Nullable String formulas() {
    if (parts.stream().allMatch(part -> part.expression() == null)) {
      return null;
    }
    return parts.stream()
        .map(part -> part.name() + ": " + part.expression())
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** What reads the key from rows. Throws {@link IllegalArgumentException} if it is too long. */
  public KeyFields fields() {
    return KeyFields.of(names(), parts.stream().map(NamedValue::getter).toList());
  }

  /** This key, followed by one more field of the row. */
  public StepKey and(String field) {
    NamedValue last = NamedValue.field(field, FieldTypes.UNKNOWN);
    return new StepKey(Stream.concat(parts.stream(), Stream.of(last)).toList());
  }
}
