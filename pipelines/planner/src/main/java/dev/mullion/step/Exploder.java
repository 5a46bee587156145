package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.job.Setting;
import dev.mullion.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code explode}: one row for each item of a list. */
record Exploder(Extension field, Expression list) implements RowMapper {
  static Operation read(StepSettings step) {
    List<Setting> fields = List.copyOf(step.named(step.chosen(), List.of()).values());
    if (fields.size() > 1) {
      throw fields.get(1).error("explode takes one list; explode the next in a step of its own");
    }
    Setting field = fields.get(0);
    List<String> added = List.of(field.name());
    Expression list = step.expression(field, Expression::requireList);
    return new MappingStep(
        step.input()
            .withFields(step.input().fields().plus(Map.of(field.name(), list.type().item())))
            .exploded(),
        new Exploder(new Extension(added), list),
        "Makes one row for each item of %s, with the item in %s. An empty list makes none."
            .formatted(field, field.name()));
  }

  @Override
  public List<Row> map(Row row) {
    return map(row, row);
  }

  @Override
  public List<Row> map(Row row, Row seen) {
    List<Row> rows = new ArrayList<>();
    for (Object item : list.items(seen)) {
      rows.add(field.apply(row, new Object[] {item}));
    }
    return rows;
  }

  @Override
  public boolean multiplies() {
    return true;
  }
}
