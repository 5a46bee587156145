package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.row.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code set}: adds or replaces fields. As in SQL, each expression sees the row as it came. */
record Setter(Extension fields, List<Expression> expressions) implements RowMapper {
  static Operation read(StepSettings step) {
    Map<String, Setting> fields = step.named(step.chosen(), List.of());
    List<String> names = List.copyOf(fields.keySet());
    Setter setter =
        new Setter(new Extension(names), fields.values().stream().map(step::expression).toList());
    Map<String, Type> types = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      types.put(names.get(i), setter.expressions.get(i).type());
    }
    return new MappingStep(
        step.input().withFields(step.input().fields().plus(types)),
        setter,
        "Sets " + Words.list(names) + " in each row, at once.");
  }

  @Override
  public List<Row> map(Row row) {
    return map(row, row);
  }

  @Override
  public List<Row> map(Row row, Row seen) {
    @Nullable Object[] values = new Object[expressions.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions.get(i).evaluate(seen);
    }
    return List.of(fields.apply(row, values));
  }
}
