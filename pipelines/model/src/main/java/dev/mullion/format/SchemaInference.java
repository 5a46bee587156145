package dev.mullion.format;

import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import java.io.Serializable;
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

  private SchemaInference(Map<String, ValueType> known, boolean endless) {
    this.endless = endless;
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

  public void observe(Row row) {
    for (int i = 0; i < row.layout().size(); i++) {
      columns
          .computeIfAbsent(row.layout().name(i), name -> new ValuesSeen(ValueType.ANY))
          .add(row.get(i), 0);
    }
  }

  /** It holds every row that has been observed. */
  public RowSchema schema() {
    Map<String, DataType> fields = new LinkedHashMap<>();
    columns.forEach((name, seen) -> fields.put(name, seen.type(endless)));
    return new RowSchema(fields);
  }
}
