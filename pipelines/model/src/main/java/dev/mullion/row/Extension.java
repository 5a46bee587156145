package dev.mullion.row;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds or replaces fields in rows of any layout. Threads may share one. */
public final class Extension implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<String> names;
  private transient volatile @Nullable Places last;

  /** Where the new values go in rows of one layout. */
  private static final class Places {
    final Layout before;
    final Layout after;
    final int[] indexes;

    Places(Layout before, List<String> names) {
      this.before = before;
      this.after = before.plus(names);
      this.indexes = names.stream().mapToInt(after::indexOf).toArray();
    }
  }

  public Extension(List<String> names) {
    this.names = List.copyOf(names);
  }

  public List<String> names() {
    return names;
  }

  /** Whether {@code row} has all the names already. */
  public boolean isIn(Row row) {
    Places places = placesIn(row);
    return places.after.size() == places.before.size();
  }

  private Places placesIn(Row row) {
    Places places = last;
    if (places == null || !places.before.equals(row.layout())) {
      places = new Places(row.layout(), names);
      last = places;
    }
    return places;
  }

  /** Returns {@code row} with one of {@code values} for each of the names. */
  public Row apply(Row row, @Nullable Object[] values) {
    Places places = placesIn(row);
    @Nullable Object[] all = row.copyValues(places.after.size());
    for (int i = 0; i < values.length; i++) {
      all[places.indexes[i]] = values[i];
    }
    return Row.of(places.after, all);
  }
}
