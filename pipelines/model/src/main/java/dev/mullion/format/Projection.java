package dev.mullion.format;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The fields that a reader must keep. It may skip any other.
 *
 * @param named as the job spells them; {@code shop.country} keeps at least that much of {@code
 *     shop}
 * @param wholeRows whether every field is kept
 * @param twins the names that match only as they are spelled; see {@link CaseTwins}
 */
public record Projection(List<String> named, boolean wholeRows, Set<String> twins)
    implements Serializable {
  public static final Projection ALL = new Projection(List.of(), true, Set.of());

  public static Projection of(String... named) {
    return new Projection(List.of(named), false, Set.of());
  }

  /** What is kept of the object in {@code field}. */
  public Projection inside(String field) {
    String folded = Layout.fold(field);
    List<String> members = new ArrayList<>();
    for (String name : named) {
      for (String root : Field.named(name).roots()) {
        if (Layout.fold(root).equals(folded)) {
          if (root.length() == name.length()) {
            return ALL;
          }
          members.add(name.substring(root.length() + 1));
        }
      }
    }
    return new Projection(members, wholeRows, Set.of());
  }

  /** The layout of rows that have the fields {@code kept}. */
  public Layout layoutOf(List<String> kept) {
    return Layout.of(kept.stream().map(Values::composed).toList()).withTwins(twins);
  }

  /** Tells which top-level fields are kept. */
  public Predicate<String> keeps() {
    if (wholeRows) {
      return name -> true;
    }
    Set<String> roots =
        named.stream()
            .flatMap(name -> Field.named(name).roots().stream())
            .map(Layout::fold)
            .collect(Collectors.toSet());
    return name -> roots.contains(Layout.fold(name));
  }
}
