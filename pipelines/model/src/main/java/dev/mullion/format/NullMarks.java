package dev.mullion.format;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.mullion.job.Settings;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code nulls: [NA, "-"]}: the cells of a CSV file that stand for no value. */
public record NullMarks(Set<String> marks) implements Serializable {
  /** The marks of a source or a table, or null if it has none. */
  public static @Nullable NullMarks read(Settings settings) {
    return settings
        .find("nulls")
        .map(
            nulls ->
                new NullMarks(
                    nulls.list().stream()
                        .map(mark -> Values.composed(mark.text()))
                        .collect(toUnmodifiableSet())))
        .orElse(null);
  }

  /** The row with null in place of each value that is written as one of the marks. */
  public Row apply(Row row) {
    int size = row.layout().size();
    @Nullable Object[] values = null;
    for (int i = 0; i < size; i++) {
      Object value = row.get(i);
      if (value != null && marks.contains(value.toString())) {
        values = values == null ? row.copyValues(size) : values;
        values[i] = null;
      }
    }
    return values == null ? row : Row.of(row.layout(), values);
  }
}
