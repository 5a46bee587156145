package dev.mullion.format;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Chooses, for rows that are about to be written, the types that hold all their values exactly.
 * Every row is observed first; then {@link #schema} is what a writer is given.
 */
public final class SchemaInference implements Serializable {
  private static final long serialVersionUID = 1;

  private final boolean endless;
  private final Map<String, ValuesSeen> columns = new LinkedHashMap<>();
  private final Map<String, ValueType> unseen;
  private Layout lastLayout = Layout.of();

  private SchemaInference(Map<String, ValueType> known, boolean endless) {
    this.endless = endless;
    this.unseen = new HashMap<>(known);
    known.forEach((name, type) -> columns.put(name, new ValuesSeen(type)));
  }

  /**
   * For an output whose rows are all observed before any is written: the narrowest types.
   *
   * @param known the fields that every row has, in order; {@link ValueType#ANY} if that is all
   */
  public static SchemaInference ofWholeOutput(Map<String, ValueType> known) {
    return new SchemaInference(known, false);
  }

  /** For a live job: roomy types, so that later files and messages seldom need others. */
  public static SchemaInference ofEndlessOutput(Map<String, ValueType> known) {
    return new SchemaInference(known, true);
  }

  /**
   * The {@code known} fields as rows of this layout spell them. A job may call a JSON member by
   * another letter case, or know only one of its members, and neither is a column of its own.
   */
  public static Map<String, ValueType> spelledAs(Layout layout, Map<String, ValueType> known) {
    Map<String, ValueType> spelled = new LinkedHashMap<>();
    known.forEach(
        (name, type) -> {
          int index = Field.named(name).indexIn(layout);
          if (index == Layout.ABSENT) {
            spelled.put(name, type);
          } else {
            spelled.putIfAbsent(
                layout.name(index), index == layout.indexOf(name) ? type : ValueType.ANY);
          }
        });
    return spelled;
  }

  public void observe(Row row) {
    if (!row.layout().equals(lastLayout)) {
      lastLayout = row.layout();
      respell(row.layout());
    }
    for (int i = 0; i < row.layout().size(); i++) {
      columns
          .computeIfAbsent(row.layout().name(i), name -> new ValuesSeen(ValueType.ANY))
          .add(row.get(i), 0);
    }
  }

  /** Renames the columns that no row has had yet, keeping their places. */
  private void respell(Layout layout) {
    if (unseen.isEmpty()) {
      return;
    }
    Map<String, ValuesSeen> before = new LinkedHashMap<>(columns);
    columns.clear();
    before.forEach(
        (name, seen) -> {
          ValueType type = unseen.get(name);
          if (type == null || Field.named(name).indexIn(layout) == Layout.ABSENT) {
            columns.put(name, seen);
          } else {
            unseen.remove(name);
            spelledAs(layout, Map.of(name, type))
                .forEach((own, ownType) -> columns.putIfAbsent(own, new ValuesSeen(ownType)));
          }
        });
  }

  /** It holds every row that has been observed. */
  public RowSchema schema() {
    Map<String, DataType> fields = new LinkedHashMap<>();
    columns.forEach((name, seen) -> fields.put(name, seen.type(endless)));
    return new RowSchema(fields);
  }
}
