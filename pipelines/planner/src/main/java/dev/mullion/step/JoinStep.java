package dev.mullion.step;

import static dev.mullion.step.StepSettings.checked;
import static dev.mullion.step.StepSettings.joda;

import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.JoinedFields;
import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.IntervalJoin;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.coders.BooleanCoder;

/**
 * {@code join}: pairs each row with the other side's rows that share its key and are near in time.
 */
final class JoinStep implements Operation {
  private final StepSettings step;
  private final String with;
  private final Shape right;
  private final KeyFields leftKey;
  private final KeyFields rightKey;
  private final Duration lower;
  private final Duration upper;
  private final boolean keepsUnmatched;
  private final JoinedFields fields;
  private final Shape shape;

  JoinStep(StepSettings step) {
    this.step = step;
    Settings join = step.own().only("with", "key", "between", "type");
    Setting other = join.require("with", "payments");
    with = other.text();
    right = step.inputNamedBy(other);

    leftKey = step.key();
    rightKey = step.otherKey(join, right.fields());

    Setting between = join.require("between", "[0s, 1h]");
    List<Setting> bounds = between.list();
    if (bounds.size() != 2) {
      throw between.invalid(
          "must be two durations, as in [-1m, 5m]: how far the other row's time may be from this one's");
    }
    lower = bounds.get(0).signedDuration();
    upper = bounds.get(1).signedDuration();
    checked(between, () -> IntervalJoin.between(joda(lower), joda(upper)));
    keepsUnmatched = join.picks("type", "inner", "left");

    fields = new JoinedFields(step.input().fields(), prefix(), right.fields());
    shape = Shape.of(fields, leftKey.names(), timing(other));
  }

  private Timing timing(Setting other) {
    Timing left = step.input().timing();
    if (step.isInProcessingTime()) {
      return ProcessingTime.timingAfter(kindOnly(left).union(kindOnly(right.timing())));
    }
    if (left.clock() != right.timing().clock()) {
      throw other.invalid(
          "and %s are not on one clock: one has event times and the other the wall clock's; add clock: processing to this step"
              .formatted(step.inputs().get(0)));
    }
    return left.union(right.timing());
  }

  private static Timing kindOnly(Timing timing) {
    return Timing.of(timing.kind());
  }

  private String prefix() {
    return with + "_";
  }

  @Override
  public boolean settleFields() {
    return fields.settle();
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public Meaning meaning() {
    Meaning join =
        new Meaning()
            .with("with", with)
            .withIf(!rightKey.names().equals(leftKey.names()), "key", rightKey.names())
            .with("between", List.of(Words.length(lower), Words.length(upper)))
            .withIf(keepsUnmatched, "type", "left");
    return new Meaning().with("join", join);
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from + Math.max(0, -lower.toMillis())).alongside(carried);
  }

  @Override
  public Flow build(Wiring wiring) {
    // With no right row under a null key, a left row with one matches nothing.
    KeyFields key = rightKey;
    KeyingStage<Boolean> matchable =
        new KeyingStage<>(row -> !key.keyOf(row).hasNull(), key, row -> true, true);
    IntervalJoin inner = IntervalJoin.between(joda(lower), joda(upper));
    RowJoiner joiner = new RowJoiner(prefix(), right.fields().known());
    return wiring.rows(
        wiring.stateful(
            IntervalJoin.union(
                step.name() + ".sides",
                onOwnClock(wiring.keyedRows(leftKey)),
                onOwnClock(wiring.keyed("with", with, matchable, BooleanCoder.of()))),
            sides -> sides.hasLeft() ? sides.left() : sides.right(),
            (keepsUnmatched ? inner.left() : inner).<Key, Keyed<Boolean>, Keyed<Boolean>>perKey(),
            Wiring.label(leftKey) + ", other " + Wiring.label(rightKey)),
        result -> {
          var pair = result.value().getValue();
          return joiner.join(pair.left().row(), pair.hasRight() ? pair.right().row() : null);
        });
  }

  /** A join that restamps both sides has no use for the clocks that they came on. */
  private <T> EventStream<T> onOwnClock(EventStream<T> side) {
    return step.isInProcessingTime()
        ? EventStream.of(side.batches(), side.valueCoder(), kindOnly(side.timing()))
        : side;
  }

  @Override
  public void explain(Explanation out) {
    String keys =
        leftKey.names().isEmpty()
            ? ""
            : " whose %s equals its %s and"
                .formatted(Words.list(rightKey.names()), Words.list(leftKey.names()));
    out.say(
        Topic.DOES,
        "Pairs each row with each row of %s%s whose time is from %s to %s after its own. Their fields are named %sFIELD. A row with no match %s."
            .formatted(
                with,
                keys,
                Words.length(lower),
                Words.length(upper),
                prefix(),
                keepsUnmatched ? "comes with nulls" : "is left out"));
    out.say(
        Topic.FIRES,
        "A pair comes %s%s."
            .formatted(
                Words.once(shape, "both its rows"),
                keepsUnmatched ? ", and a row alone once no match can come" : ""));
    out.say(Topic.STATE, "Both sides' rows, for as long as they can still match.");
    Words.sayLate(
        out,
        shape,
        "A row of either side is late if it is behind the lower of the two watermarks.");
  }
}
