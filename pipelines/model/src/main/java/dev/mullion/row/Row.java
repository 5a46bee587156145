package dev.mullion.row;

import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable record: a {@link Layout} and one of the {@link Values} for each of its fields. */
public final class Row implements Serializable {
  private final Layout layout;
  private final @Nullable Object[] values;

  private Row(Layout layout, @Nullable Object[] values) {
    this.layout = layout;
    this.values = values;
  }

  /** Takes over {@code values}, which the caller must not change afterwards. */
  public static Row of(Layout layout, @Nullable Object... values) {
    if (values.length != layout.size()) {
      throw new IllegalArgumentException(values.length + " values for the fields " + layout);
    }
    return new Row(layout, values);
  }

  /** A row with a layout of its own, for where rows are few. */
  public static Row fromMap(Map<String, ? extends @Nullable Object> fields) {
    return new Row(Layout.of(new ArrayList<>(fields.keySet())), fields.values().toArray());
  }

  public Layout layout() {
    return layout;
  }

  public @Nullable Object get(int index) {
    return values[index];
  }

  /** The named field, or null if there is none. Per-event code keeps a {@link Field} instead. */
  public @Nullable Object get(String name) {
    return Field.named(name).get(this);
  }

  /** The same values under {@code other}, which has as many fields. */
  public Row withLayout(Layout other) {
    return of(other, values);
  }

  /** A copy of the values, cut or padded with nulls to {@code length}, to build a row from. */
  public @Nullable Object[] copyValues(int length) {
    return Arrays.copyOf(values, length);
  }

  /** The fields in order, as a value that another row can hold. */
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      fields.put(layout.name(i), values[i]);
    }
    return Collections.unmodifiableMap(fields);
  }

  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && layout.equals(that.layout)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * layout.hashCode() + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Json.text(this, ZoneOffset.UTC);
  }
}
