package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.SerializableComparator;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;

/**
 * Keeps the leaders among a key's events at one instant. The final results of one window all have
 * one event time, so keyed by their window this gives each window's top n.
 *
 * <p>A result is the value and its rank as SQL's {@code RANK} gives it, largest first: with n = 2,
 * values 9, 7, 7 and 5 give 9 at rank 1 and both 7s at rank 2. It comes when the watermark passes
 * the instant, and an event behind the watermark goes to {@link Results#late}. An event costs O(log
 * n), and waits in state only until then. For results that are still changing, see {@link
 * Leaderboard}.
 */
public final class TopRanks extends Stateful<TopRanks> {
  private final int n;
  private final StepOptions options;

  private TopRanks(int n, StepOptions options) {
    this.n = n;
    this.options = options;
  }

  public static TopRanks upTo(int n) {
    return new TopRanks(requireRank(n), StepOptions.DEFAULTS);
  }

  static int requireRank(int n) {
    if (n < 1) {
      throw new IllegalArgumentException("n (" + n + ") must be at least 1");
    }
    return n;
  }

  public <K, V> PerKey<K, V, KV<V, Long>> perKey(SerializableComparator<V> order) {
    return transform(
        "TopRanks",
        order,
        input ->
            new OperationFactory.Made<>(
                new Ranking<>(n, order), KvCoder.of(input.valueCoder(), VarLongCoder.of())));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  TopRanks with(StepOptions changed) {
    return new TopRanks(n, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.add(DisplayData.item("n", n));
  }
}
