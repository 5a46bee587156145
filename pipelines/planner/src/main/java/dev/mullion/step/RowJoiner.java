package dev.mullion.step;

import dev.mullion.row.Extension;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds another row's fields to a row, each with a prefix. Threads may share one. */
public final class RowJoiner implements Serializable {
  private static final long serialVersionUID = 1;

  private final String prefix;
  private final List<String> unmatched;
  private transient volatile @Nullable Matched lastMatched;
  private transient volatile @Nullable Unmatched lastUnmatched;

  private record Matched(Layout right, Extension extension, List<String> twins) {}

  private record Unmatched(Layout left, Layout padded) {}

  /** Takes the other side's known fields, which are null in a row that has no match. */
  public RowJoiner(String prefix, List<String> rightFields) {
    this.prefix = prefix;
    this.unmatched = prefixed(prefix, rightFields);
  }

  public Row join(Row left, @Nullable Row right) {
    if (right == null) {
      Unmatched known = lastUnmatched;
      if (known == null || !known.left.equals(left.layout())) {
        known = new Unmatched(left.layout(), left.layout().plus(unmatched));
        lastUnmatched = known;
      }
      return Row.of(known.padded, left.copyValues(known.padded.size()));
    }
    Matched known = lastMatched;
    if (known == null || !known.right.equals(right.layout())) {
      known =
          new Matched(
              right.layout(),
              new Extension(prefixed(prefix, right.layout().names())),
              prefixed(prefix, right.layout().twins()));
      lastMatched = known;
    }
    Row base = known.twins.isEmpty() ? left : left.withLayout(left.layout().withTwins(known.twins));
    return known.extension.apply(base, right.copyValues(right.layout().size()));
  }

  private static List<String> prefixed(String prefix, List<String> names) {
    return names.stream().map(name -> prefix + name.strip()).toList();
  }
}
