package dev.mullion.step;

import dev.mullion.plan.NamedValue;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.row.Extension;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a stateless step makes of one row. */
@FunctionalInterface
public interface RowMapper extends Serializable {
  RowMapper UNCHANGED = (row, seen) -> List.of(row);

  /** That of {@code step}. A lookup's only rejects a row whose key cannot be computed. */
  static RowMapper of(Step step) {
    StepOperation operation = step.operation();
    if (operation instanceof StepOperation.SetFields set) {
      Extension fields = new Extension(NamedValue.namesOf(set.fields()));
      List<KeyFields.Getter> getters = gettersOf(set.fields());
      return (row, seen) -> List.of(fields.apply(row, valuesOf(getters, seen)));
    } else if (operation instanceof StepOperation.SelectFields select) {
      Layout layout = Layout.of(NamedValue.namesOf(select.fields()));
      List<KeyFields.Getter> getters = gettersOf(select.fields());
      return (row, seen) -> List.of(Row.of(layout, valuesOf(getters, seen)));
    } else if (operation instanceof StepOperation.Explode explode) {
      return new Exploder(new Extension(List.of(explode.field())), explode.list());
    } else if (step.key().formulas() != null) {
      KeyFields key = step.key().fields();
      return (row, seen) -> {
        key.keyOf(seen);
        return List.of(row);
      };
    }
    return UNCHANGED;
  }

  private static List<KeyFields.Getter> gettersOf(List<NamedValue> fields) {
    return fields.stream().map(NamedValue::getter).toList();
  }

  private static @Nullable Object[] valuesOf(List<KeyFields.Getter> getters, Row row) {
    @Nullable Object[] values = new Object[getters.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = getters.get(i).get(row);
    }
    return values;
  }

  /**
   * Returns the rows that {@code row} becomes.
   *
   * @param seen the row as the step's settings read it: see {@link EventTime}
   * @throws dev.mullion.row.BadValueException to reject the row
   */
  List<Row> map(Row row, Row seen);

  /** Whether a row may become several, which then need positions of their own. */
  default boolean multiplies() {
    return false;
  }
}
