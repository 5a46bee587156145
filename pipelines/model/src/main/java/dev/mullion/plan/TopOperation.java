package dev.mullion.plan;

import dev.mullion.expr.Expression;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code top}: keeps the leading rows of each window of the step before. Null ranks last.
 *
 * @param by later items break the ties of earlier ones
 * @param bare whether {@code by} is one expression with no direction. That ranks numbers or times,
 *     and rejects other text as {@code max} does
 * @param rankedWithin the step's key and, if the rows have it, their window's start. The library
 *     ranks the rows of one instant, and a row's time is its window's end
 * @param live whether it ranks every pane, and not only the final rows
 */
public record TopOperation(
    int n, List<RankItem> by, boolean bare, StepKey rankedWithin, boolean live)
    implements StepOperation.Stateful {
  /** The field that it adds. */
  public static final String RANK = "rank";

  /**
   * One item of {@code by}.
   *
   * @param ordered the same as a number, a time or stated text; null for a condition
   */
  public record RankItem(Expression value, @Nullable Expression ordered, boolean ascending)
      implements Serializable {
    @Override
    public String toString() {
      return value + (ascending ? " ASC" : "");
    }
  }

  @Override
  public boolean readsPanes() {
    return live;
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    return StateFingerprint.of(
        "top", StateFingerprint.of("n", n).with("by", bare ? by.get(0) : by));
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    return Coverage.partialBefore(from).alongside(carried);
  }
}
