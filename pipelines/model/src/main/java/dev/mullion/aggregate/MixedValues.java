package dev.mullion.aggregate;

import dev.mullion.row.BadValueException;
import dev.mullion.transforms.accumulator.Best;
import dev.mullion.transforms.accumulator.Extremes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field of no known type may give both numbers and instants, and no row can be rejected once it
 * is aggregated. So a list that has one of each stands in the result's place, and {@link #refuse}
 * rejects that.
 */
final class MixedValues {
  /** Marks the list where a result may itself be one. No row holds this text. */
  private static final String MARK = "\0mixed";

  private MixedValues() {}

  static @Nullable Object unless(Extremes state, @Nullable Object result) {
    List<Object> both = bothIfMixed(state.min(), state.max());
    return both == null ? result : both;
  }

  static @Nullable Object unless(Best state, @Nullable Object result) {
    List<Object> both = bothIfMixed(state.leastRank(), state.greatestRank());
    return both == null ? result : List.of(MARK, both.get(0), both.get(1));
  }

  private static @Nullable List<Object> bothIfMixed(@Nullable Object a, @Nullable Object b) {
    return a != null && b != null && RowValueKind.rank(a) != RowValueKind.rank(b)
        ? List.of(a, b)
        : null;
  }

  /** Throws if {@code result}, of an aggregate that reads that way, stands for mixed values. */
  static void refuse(InputKind reading, @Nullable Object result, String call) {
    if (!(result instanceof List<?> list)) {
      return;
    }
    boolean marked = reading == InputKind.RANKED && list.size() == 3 && MARK.equals(list.get(0));
    if (marked || reading == InputKind.ORDERED) {
      throw new BadValueException(
          call,
          marked ? list.subList(1, 3) : list,
          "mixes values that have no order between them; CAST its argument AS DECIMAL, TIMESTAMP or VARCHAR");
    }
  }
}
