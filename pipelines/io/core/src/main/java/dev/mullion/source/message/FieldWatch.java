package dev.mullion.source.message;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notes which of some fields a live reader's rows have had. It costs nothing once all have. */
public final class FieldWatch {
  private final List<Field> unseen = new ArrayList<>();
  private final Map<String, Boolean> seen = new HashMap<>();
  private boolean hasRows;

  /** The last layout that had no place for an unseen field. */
  private @Nullable Layout barren;

  public FieldWatch(Collection<String> fields) {
    for (String name : fields) {
      unseen.add(Field.named(name));
      seen.put(name, false);
    }
  }

  /** Takes the pending record, of which it makes a row only while a field is unseen. */
  public void observe(BatchBuilder record) {
    hasRows = true;
    Layout layout = record.layout();
    if (!unseen.isEmpty() && (layout == null || mayHaveUnseen(layout))) {
      observe(record.row());
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing equal layouts costs more than a look-up.
  private boolean mayHaveUnseen(Layout layout) {
    if (layout != barren
        && unseen.stream().allMatch(field -> field.indexIn(layout) == Layout.ABSENT)) {
      barren = layout;
    }
    return layout != barren;
  }

  public void observe(Row row) {
    hasRows = true;
    for (int i = unseen.size() - 1; i >= 0; i--) {
      Field field = unseen.get(i);
      if (field.get(row) != null || row.layout().indexOf(field.name()) != Layout.ABSENT) {
        seen.put(unseen.remove(i).name(), true);
      }
    }
  }

  /** Whether a row has had each field. Empty until there has been a row. */
  public Map<String, Boolean> seen() {
    return hasRows ? seen : Map.of();
  }
}
