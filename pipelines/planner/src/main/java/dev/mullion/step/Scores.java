package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.plan.TopOperation.RankItem;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.row.ValueCoder;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.ListCoder;
import org.jspecify.annotations.Nullable;

/**
 * Reads and compares what {@code top} ranks a row by: a number, a time, text or null for each item.
 *
 * @param bare as {@link TopOperation#bare}
 */
public record Scores(List<RankItem> items, boolean bare) implements Serializable {
  private static final List<Class<?>> KINDS =
      List.of(BigDecimal.class, Instant.class, String.class);
  private static final int NANO_DIGITS = 9;

  public static Coder<List<@Nullable Object>> coder() {
    return ListCoder.of(ValueCoder.of());
  }

  /** Throws {@link BadValueException} to reject the row. */
  public List<@Nullable Object> of(Row row) {
    List<@Nullable Object> score = new ArrayList<>(items.size());
    for (RankItem item : items) {
      score.add(bare ? bareOf(row) : valueOf(item, row));
    }
    return score;
  }

  /** The score of a bare {@code by}, in which a time is its seconds since 1970. */
  public @Nullable BigDecimal bareOf(Row row) {
    Object value = Objects.requireNonNull(items.get(0).ordered()).evaluate(row);
    return value instanceof Instant time
        ? BigDecimal.valueOf(time.getEpochSecond())
            .add(BigDecimal.valueOf(time.getNano(), NANO_DIGITS))
        : (BigDecimal) value;
  }

  private static @Nullable Object valueOf(RankItem item, Row row) {
    Object value = item.value().evaluate(row);
    Expression ordered = item.ordered();
    if (value == null || value instanceof Boolean || ordered == null) {
      return value == null ? null : BigDecimal.valueOf(value.equals(true) ? 1 : 0);
    }
    if (!Values.isText(value) || Values.readsAsNumber(value)) {
      return ordered.evaluate(row);
    }
    try {
      // Text such as NA is null as a number, but is also a country.
      return Objects.requireNonNullElse(ordered.evaluate(row), value.toString());
    } catch (BadValueException notATime) {
      return value.toString();
    }
  }

  /** Positive if {@code a} ranks above {@code b}. */
  public int compare(List<@Nullable Object> a, List<@Nullable Object> b) {
    for (int i = 0; i < items.size(); i++) {
      // In either direction a stray text follows the numbers, and null comes last.
      int order = Integer.compare(kindOf(b.get(i)), kindOf(a.get(i)));
      if (order == 0) {
        order = compareAlike(a.get(i), b.get(i)) * (items.get(i).ascending() ? -1 : 1);
      }
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int kindOf(@Nullable Object value) {
    return value == null ? KINDS.size() : KINDS.indexOf(value.getClass());
  }

  private static int compareAlike(@Nullable Object a, @Nullable Object b) {
    if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
      return x.compareTo(y);
    } else if (a instanceof Instant x && b instanceof Instant y) {
      return x.compareTo(y);
    }
    return a instanceof String x && b instanceof String y ? x.compareTo(y) : 0;
  }
}
