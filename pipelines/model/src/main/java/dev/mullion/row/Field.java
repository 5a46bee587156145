package dev.mullion.row;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a named field from rows of any layout. {@code a.b} is the field of that name if there is
 * one, and otherwise the member {@code b} of the object in {@code a}. Whatever is absent is null.
 *
 * <p>The name is looked up once for each run of rows that share a layout. Threads may share a
 * field.
 */
public final class Field implements Serializable {
  /** In place of an index, for a field that is a member of another. */
  public static final int NESTED = -2;

  /** The checkpoints of a replay hold its time field. */
  private static final long serialVersionUID = -1255022743958354985L;

  /** Keeps a name with thousands of dots from taking memory in the square of its length. */
  private static final int LONGEST_ROOT = 1_000;

  private final String name;
  private final List<String> roots;
  private transient @Nullable Place last;

  /** Where the name leads in one layout: to a field, then down {@code members} if that is set. */
  private record Place(Layout layout, int index, @Nullable String members) {}

  private Field(String name) {
    this.name = name;
    List<String> prefixes = new ArrayList<>();
    for (int end = name.length();
        end >= 0;
        end = name.lastIndexOf('.', Math.min(end - 1, LONGEST_ROOT))) {
      prefixes.add(name.substring(0, end));
    }
    this.roots = List.copyOf(prefixes);
  }

  public static Field named(String name) {
    return new Field(name);
  }

  public String name() {
    return name;
  }

  /** The top-level names that may hold this field, best first: {@code a.b.c, a.b, a}. */
  public List<String> roots() {
    return roots;
  }

  /** The index of the field that holds this one, or {@link Layout#ABSENT}. */
  public int indexIn(Layout layout) {
    return find(layout).index;
  }

  /** As {@link #indexIn}, but {@link #NESTED} if this field is a member of the one found. */
  public int wholeIndexIn(Layout layout) {
    Place place = find(layout);
    return place.members == null ? place.index : NESTED;
  }

  public @Nullable Object get(Row row) {
    Place place = placeIn(row.layout());
    if (place.index == Layout.ABSENT) {
      return null;
    }
    Object value = row.get(place.index);
    return place.members == null ? value : descend(value, place.members, place.layout);
  }

  /**
   * Replaces this field's value, which must not be null, among the {@code values} of a row. The
   * objects on the way to a member are copied.
   */
  public void replace(@Nullable Object[] values, Layout layout, @Nullable Object value) {
    Place place = placeIn(layout);
    values[place.index] =
        place.members == null ? value : replaced(values[place.index], place.members, layout, value);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing equal layouts costs more than a look-up.
  private Place placeIn(Layout layout) {
    Place place = last;
    if (place == null || place.layout != layout) {
      place = find(layout);
      last = place;
    }
    return place;
  }

  private Place find(Layout layout) {
    for (String root : roots) {
      int index = layout.indexOf(root);
      if (index != Layout.ABSENT) {
        boolean whole = root.length() == name.length();
        return new Place(layout, index, whole ? null : name.substring(root.length() + 1));
      }
    }
    return new Place(layout, Layout.ABSENT, null);
  }

  private @Nullable Object descend(@Nullable Object value, String path, Layout layout) {
    if (value instanceof Map<?, ?> object) {
      for (int end = path.length(); end >= 0; end = path.lastIndexOf('.', end - 1)) {
        Object member = matchingMember(object, path, end, layout);
        if (member != null) {
          Object inner = object.get(member);
          return end == path.length() ? inner : descend(inner, path.substring(end + 1), layout);
        }
      }
    }
    return null;
  }

  private @Nullable Object replaced(
      @Nullable Object holder, String path, Layout layout, @Nullable Object value) {
    if (holder instanceof Map<?, ?> object) {
      for (int end = path.length(); end >= 0; end = path.lastIndexOf('.', end - 1)) {
        Object member = matchingMember(object, path, end, layout);
        if (member != null) {
          Map<Object, @Nullable Object> copy = new LinkedHashMap<>(object);
          copy.put(
              member,
              end == path.length()
                  ? value
                  : replaced(object.get(member), path.substring(end + 1), layout, value));
          return copy;
        }
      }
    }
    return holder;
  }

  /** The member that {@code path}, a tail of this field's name, names up to {@code end}. */
  private @Nullable Object matchingMember(Map<?, ?> object, String path, int end, Layout layout) {
    String spelled = path.substring(0, end);
    if (object.containsKey(spelled)) {
      return spelled;
    }
    if (layout.twins().contains(name.substring(0, name.length() - path.length() + end))) {
      return null;
    }
    String folded = Layout.fold(spelled);
    for (Object member : object.keySet()) {
      if (Layout.fold(member.toString()).equals(folded)) {
        return member;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name;
  }
}
