package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.Step;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.step.Keyed;
import dev.mullion.step.KeyingStage;
import dev.mullion.step.RowJoiner;
import dev.mullion.transforms.AsOfJoin;
import dev.mullion.transforms.IntervalJoin;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.Sides;
import java.time.Duration;
import org.apache.beam.sdk.coders.BooleanCoder;

/** Builds {@code join}. */
final class JoinTranslator {
  private JoinTranslator() {}

  static Flow translate(StepBuilder builder, JoinOperation join) {
    Step step = builder.step();
    // With no right row under a null key, a left row with one matches nothing.
    KeyFields key = join.otherKey().fields();
    KeyingStage<Boolean> matchable =
        new KeyingStage<>(row -> !key.keyOf(row).hasNull(), key, row -> true, true);

    RowJoiner joiner = new RowJoiner(join.prefix(), builder.plan().schemaOf(join.with()).names());
    return builder.rows(
        builder.stateful(
            IntervalJoin.union(
                step.name() + ".sides",
                ProcessingTime.onOwnClock(step, builder.keyedRows()),
                ProcessingTime.onOwnClock(
                    step,
                    builder.keyed(
                        "with",
                        builder.flowOf(join.with()).finals(),
                        matchable,
                        BooleanCoder.of()))),
            sides -> sides.hasLeft() ? sides.left() : sides.right(),
            JoinTranslator.<Keyed<Boolean>>operationOf(join)),
        result -> {
          var pair = result.value().getValue();
          return joiner.join(pair.left().row(), pair.hasRight() ? pair.right().row() : null);
        });
  }

  private static <V> PerKey<Key, Sides<V, V>, Sides<V, V>> operationOf(JoinOperation join) {
    Duration lower = join.lower();
    if (lower == null) {
      return AsOfJoin.latest().perKey();
    }
    return switch (join.type()) {
      case INNER -> IntervalJoin.between(joda(lower), joda(join.upper())).perKey();
      case LEFT -> IntervalJoin.between(joda(lower), joda(join.upper())).left().perKey();
      case ASOF -> AsOfJoin.between(joda(lower), joda(join.upper())).perKey();
    };
  }
}
