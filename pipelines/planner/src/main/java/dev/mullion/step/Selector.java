package dev.mullion.step;

import dev.mullion.flow.Fields;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code select}: keeps the listed fields, in that order and spelling. */
record Selector(Layout layout, List<Field> fields) implements RowMapper {
  static Operation read(StepSettings step) {
    List<String> names = step.fieldNames(step.chosen());
    if (names.isEmpty()) {
      throw step.chosen().invalid("is empty; list the fields to keep");
    }
    return new MappingStep(
        step.input().withFields(Fields.exactly(step.name(), names, step.types())),
        new Selector(Layout.of(names), names.stream().map(Field::named).toList()),
        "Keeps only " + Words.list(names) + " of each row.");
  }

  @Override
  public List<Row> map(Row row) {
    return map(row, row);
  }

  @Override
  public List<Row> map(Row row, Row seen) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).get(seen);
    }
    return List.of(Row.of(layout, values));
  }
}
