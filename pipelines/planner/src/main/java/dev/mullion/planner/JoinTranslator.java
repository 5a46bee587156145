package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.Step;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.step.Keyed;
import dev.mullion.step.KeyingStage;
import dev.mullion.step.RowJoiner;
import dev.mullion.transforms.IntervalJoin;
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
    IntervalJoin inner = IntervalJoin.between(joda(join.lower()), joda(join.upper()));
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
            (join.keepsUnmatched() ? inner.left() : inner)
                .<Key, Keyed<Boolean>, Keyed<Boolean>>perKey()),
        result -> {
          var pair = result.value().getValue();
          return joiner.join(pair.left().row(), pair.hasRight() ? pair.right().row() : null);
        });
  }
}
