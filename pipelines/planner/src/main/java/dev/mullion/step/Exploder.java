package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.row.Extension;
import dev.mullion.row.Row;
import java.util.ArrayList;
import java.util.List;

/** {@code explode}: one row for each item of a list. */
record Exploder(Extension field, Expression list) implements RowMapper {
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
