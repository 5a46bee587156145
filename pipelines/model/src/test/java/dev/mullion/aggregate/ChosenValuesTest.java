package dev.mullion.aggregate;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

/** {@code max_by}, {@code min_by}, {@code lag}, and an event's own fields. */
public class ChosenValuesTest {
  private static final Layout LAYOUT = Layout.of("x", "y");

  private static Compute compute(Scope scope, String... formulas) {
    Compute.Builder builder = Compute.builder(UTC, FieldTypes.UNKNOWN, scope);
    Arrays.stream(formulas).forEach(formula -> builder.add(formula, formula));
    return builder.build();
  }

  /** Adds the rows, which are in event order, in any order and grouping. */
  private static List<Object> answer(Run run, List<Row> rows, Random random) throws Exception {
    List<Event<Inputs>> events = new ArrayList<>();
    for (Row row : rows) {
      int line = events.size();
      events.add(Event.onTime(run.compute.inputsOf(row), line / 3, Position.of(0, line)));
    }
    Collections.shuffle(events, random);
    List<Accumulator> parts = List.of(run.fn.createAccumulator(), run.fn.createAccumulator());
    events.forEach(event -> run.fn.addInput(parts.get(random.nextInt(2)), event));
    Accumulator all = CoderUtils.clone(run.coder, run.fn.mergeAccumulators(parts));
    return Arrays.asList(
        run.compute.valuesOf(run.fn.extractOutput(all), rows.get(rows.size() - 1)));
  }

  private static Object firstBest(List<Row> rows, Comparator<BigDecimal> order) {
    return rows.stream()
        .filter(row -> row.get(0) != null && row.get(1) != null)
        .sorted(Comparator.comparing(row -> new BigDecimal((String) row.get(1)), order))
        .map(row -> row.get(0))
        .findFirst()
        .orElse(null);
  }

  @Test
  public void agreeWithSortingTheRows() throws Exception {
    Run run =
        new Run(
            compute(Scope.SEQUENCE, "min_by(x, y)", "max_by(x, y)", "lag(x)", "lag(x, 3)", "x"));
    String[] ranks = {null, "2", "2.0", "10", "-1"};
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Row> rows = new ArrayList<>();
      for (int i = random.nextInt(12); i >= 0; i--) {
        rows.add(Row.of(LAYOUT, random.nextInt(5) == 0 ? null : "v" + i, ranks[random.nextInt(5)]));
      }
      int last = rows.size() - 1;
      assertEquals(
          "seed " + seed,
          Arrays.asList(
              firstBest(rows, Comparator.naturalOrder()),
              firstBest(rows, Comparator.reverseOrder()),
              last < 1 ? null : rows.get(last - 1).get(0),
              last < 3 ? null : rows.get(last - 3).get(0),
              rows.get(last).get(0)),
          answer(run, rows, random));
    }
  }

  @Test
  public void ranksThatMixNumbersAndTimesRejectTheResult() {
    Run run = new Run(compute(Scope.GROUP, "max_by(x, y)"));
    List<Row> rows = List.of(Row.of(LAYOUT, "a", "1"), Row.of(LAYOUT, "b", "2024-03-01"));
    var refusal = assertThrows(BadValueException.class, () -> answer(run, rows, new Random(1)));
    assertThat(refusal.getMessage(), containsString("no order between them"));
  }

  @Test
  public void eachScopeRefusesWhatItCannotAnswer() {
    assertRefused(Scope.GROUP, "x / avg(x)", "outside any aggregate");
    assertRefused(Scope.EVENT, "lag(x)", "running step");
    assertRefused(Scope.DEFINITION, "x > avg(x)", "only the event's fields and lag");
    assertRefused(Scope.SEQUENCE, "lag(x, 0)", "from 1 to 1000");
    assertRefused(Scope.SEQUENCE, "lag(x) FILTER (WHERE y > 1)", "no FILTER");
    assertRefused(Scope.GROUP, "max_by(x)", "max_by(x, y)");
  }

  private static void assertRefused(Scope scope, String formula, String reason) {
    var refusal = assertThrows(ExpressionException.class, () -> compute(scope, formula));
    assertThat(refusal.getMessage(), containsString(reason));
  }
}
