package dev.mullion.planner;

import dev.mullion.expr.Expression;
import dev.mullion.plan.TopOperation;
import dev.mullion.row.Key;
import dev.mullion.step.Extension;
import dev.mullion.step.Keyed;
import dev.mullion.step.TopStep;
import dev.mullion.transforms.TopRanks;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Builds {@code top}. */
final class TopTranslator {
  private static final Comparator<BigDecimal> ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  private TopTranslator() {}

  static Flow translate(StepBuilder builder, TopOperation top) {
    Expression score = top.by();
    Extension rank = new Extension(List.of(TopOperation.RANK));
    return builder.rows(
        builder.stateful(
            builder.keyed(
                top.rankedWithin(),
                TopStep.scoreCoder(),
                row -> Optional.ofNullable(score.number(row)),
                true),
            TopRanks.upTo(top.n())
                .<Key, Keyed<Optional<BigDecimal>>>perKey(
                    (a, b) -> ORDER.compare(a.value().orElse(null), b.value().orElse(null)))),
        result -> {
          var ranked = result.value().getValue();
          return rank.apply(
              ranked.getKey().row(), new Object[] {BigDecimal.valueOf(ranked.getValue())});
        });
  }
}
