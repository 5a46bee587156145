package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.job.Settings;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.TopRanks;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.coders.BigDecimalCoder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.NullableCoder;

/** {@code top}: keeps the leading rows of each window of the step before. Null ranks last. */
final class TopStep implements Operation {
  private static final List<String> ADDED = List.of("rank");
  private static final Comparator<BigDecimal> ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  private final Shape input;
  private final Shape.Windows windows;
  private final KeyFields key;
  private final KeyFields keyAndWindow;
  private final int n;
  private final Expression by;

  TopStep(StepSettings step) {
    Settings top = step.own().only("n", "by");
    input = step.input();
    if (input.windows() == null) {
      throw top.error(
          "top ranks the rows of each window, and %s has no windows; put a window step before it, {type: global} for all the input"
              .formatted(step.inputs().get(0)));
    }
    step.all()
        .refuse(
            "clock",
            "does not work with top, which needs its rows' own times to tell their windows apart; remove it");
    windows = input.windows();
    key = step.key();
    n = top.require("n", "3").count();
    by = step.expression(top.require("by", "total"), Expression::requireNumber);

    // The library ranks the rows of one instant, and a row's time is its window's end.
    if (input.fields().surelyHas(WindowRows.START)) {
      input.fields().require(WindowRows.START, step.chosen());
      keyAndWindow =
          StepSettings.checked(step.chosen(), () -> step.keySetting().fieldsAnd(WindowRows.START));
    } else {
      keyAndWindow = key;
    }
  }

  @Override
  public Shape shape() {
    return Shape.of(
            input.fields().plus(Map.of(ADDED.get(0), Type.INTEGER)),
            input.keyFields(),
            input.timing())
        .alongside(input);
  }

  @Override
  public Meaning meaning() {
    return new Meaning().with("top", new Meaning().with("n", n).with("by", by));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from).alongside(carried);
  }

  @Override
  public Flow build(Wiring wiring) {
    Expression score = by;
    Extension rank = new Extension(ADDED);
    return wiring.rows(
        wiring.stateful(
            wiring.keyed(
                keyAndWindow,
                DelegateCoder.of(
                    NullableCoder.of(BigDecimalCoder.of()),
                    (Optional<BigDecimal> value) -> value.orElse(null),
                    Optional::ofNullable),
                row -> Optional.ofNullable(score.number(row)),
                true),
            keyed -> keyed,
            TopRanks.upTo(n)
                .<Key, Keyed<Optional<BigDecimal>>>perKey(
                    (a, b) -> ORDER.compare(a.value().orElse(null), b.value().orElse(null))),
            Wiring.label(key)),
        result -> {
          var ranked = result.value().getValue();
          return rank.apply(
              ranked.getKey().row(), new Object[] {BigDecimal.valueOf(ranked.getValue())});
        });
  }

  @Override
  public void explain(Explanation out) {
    out.say(
        Topic.DOES,
        "Keeps the %d rows with the largest %s in each window of %s%s, and adds their rank. Ties share a rank, so there may be more."
            .formatted(
                n,
                by.text(),
                windows.step(),
                key.names().isEmpty() ? "" : ", " + Words.forEach(key)));
    out.say(Topic.FIRES, "Once for each window, when its rows are final.");
    out.say(Topic.STATE, "A window's rows, only until then.");
    out.say(Topic.LATE, "None: it reads final rows.");
  }
}
