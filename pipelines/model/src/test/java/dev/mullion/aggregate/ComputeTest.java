package dev.mullion.aggregate;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.instanceOf;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.KeepsValues;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

public class ComputeTest {
  private static String over(List<?> values, String... formulas) {
    var run = new Run(formulas);
    return Json.text(run.results(run.accumulate(run.events(values))), UTC);
  }

  @Test
  public void overNothingCountsAreZeroAndTheRestNull() {
    assertThat(
        over(List.of(), Run.EXACT), is("[0,0,0" + ",null".repeat(Run.EXACT.length - 3) + "]"));
    assertThat(
        over(List.of(), "approx_count_distinct(x)", "approx_percentile(x, 1)"), is("[0,null]"));
  }

  @Test
  public void filtersAndArithmeticApply() {
    assertThat(
        over(
            List.of("-1", "2.50", "NA", "4"),
            "count(*) FILTER (WHERE x < 0) / count(*)",
            "round(SUM(x * 2) filter (where x > 0), 1)",
            "count(DISTINCT x > 0) FILTER (WHERE x <> 2.5)",
            "percentile(x, 0.5) FILTER (WHERE x > 0)",
            "CASE WHEN max(x) - min(x) > 4 THEN last(x) END",
            "collect(x)[2]",
            "stddev(x) FILTER (WHERE x > 3)"),
        is("[0.25,13.0,2,2.5,\"4\",\"2.50\",null]"));
  }

  @Test
  public void aFilterShieldsItsAggregateFromBadValues() {
    assertThat(over(List.of("1", "none"), "sum(x) FILTER (WHERE x <> 'none')"), is("[1]"));
  }

  @Test
  public void aBadValueIsFoundBeforeItIsAggregated() {
    var run = new Run("count(*)", "avg(x)");
    var thrown = assertThrows(BadValueException.class, () -> run.events(List.of("12 kg")));
    assertThat(thrown.getMessage(), is("x is \"12 kg\", which is not a number"));
  }

  @Test
  public void distinctValuesCompareByTextButNumbersByValue() {
    assertThat(
        over(List.of("7", "007", new BigDecimal("7"), new BigDecimal("7.0")), "count(distinct x)"),
        is("[2]"));
  }

  @Test
  public void theDeviationOfLargeCloseNumbersDoesNotCancel() {
    assertThat(
        over(
            List.of("1000000000000000.1", "1000000000000000.2", "1000000000000000.3"), "stddev(x)"),
        is("[0.1]"));
  }

  @Test
  public void resultsCarryTheKindOfTheKey() {
    var run =
        new Run(
            Compute.builder(UTC, FieldTypes.UNKNOWN)
                .keyedBy(KeyFields.of(List.of("x")))
                .add("n", "count(*)")
                .build());
    Accumulator seen = run.recode(run.accumulate(run.events(List.of(BigDecimal.TEN))));
    Aggregated result = run.fn.extractOutput(run.merge(run.fn.createAccumulator(), seen));
    assertThat(KeyFields.value(Key.of("10"), 0, result.keyKinds()), is(BigDecimal.TEN));
  }

  @Test
  public void describesItself() {
    var run = new Run("SUM( a*b ) / count(*) filter (where c)", "median(d)", "sum(a * b)");
    assertThat(run.compute.fields(), contains("a", "b", "c", "d"));
    assertThat(run.compute.summedFields(), contains("a", "b"));
    assertThat(run.compute.keptValues(), contains("median(d)"));
    assertThat(run.compute.stateLabel(), is("sum(a * b), count(*) FILTER (WHERE c), median(d)"));
  }

  @Test
  public void keepsValuesOnlyIfAnAggregateDoes() {
    for (String keeping : List.of("median(x)", "count(distinct x)", "collect(x)")) {
      assertThat(new Run("sum(x)", keeping).fn, instanceOf(KeepsValues.class));
    }
    assertThat(
        new Run("stddev(x)", "last(x)", "approx_percentile(x, 1)", "approx_count_distinct(x)").fn,
        not(instanceOf(KeepsValues.class)));
  }

  @Test
  public void percentilesOfOneArgumentKeepItsValuesOnce() {
    var run = new Run("median(x)", "percentile(x, 0.9)", "percentile_cont(x, 0.99)");
    assertThat(run.fn.createAccumulator().states.length, is(1));
  }

  @Test
  public void theStoredEncodingStaysReadable() throws Exception {
    var run = new Run("count(*)", "sum(x)", "avg(x)");
    byte[] stored = HexFormat.of().parseHex("01" + "00" + "02" + "02460100");
    assertThat(
        Json.text(run.results(CoderUtils.decodeFromByteArray(run.coder, stored)), UTC),
        is("[2,3.5,1.75]"));
  }

  @Test
  public void eachMistakeComesWithItsFix() {
    checkMistake("x + sum(x)", "x is outside any aggregate");
    checkMistake("sum(max(x))", "do not nest");
    checkMistake("summ(x)", "did you mean \"sum\"?");
    checkMistake("average(x)", "did you mean \"avg\"?");
    checkMistake("sum(*)", "write sum(x)");
    checkMistake("count(x, y)", "write count(x)");
    checkMistake("sum(distinct x)", "only count takes DISTINCT");
    checkMistake("sum(x > 1)", "CASE WHEN");
    checkMistake("percentile(x)", "write percentile(x, 0.95)");
    checkMistake("percentile(x, 95)", "from 0 to 1, not 95");
    checkMistake("percentile(x, y)", "from 0 to 1, not y");
    checkMistake("sum(x) OVER ()", "window or trailing");
    checkMistake("first(x ORDER BY y)", "event order");
    checkMistake("abs(sum(x)) FILTER (WHERE x > 1)", "no aggregate");
  }

  private static void checkMistake(String formula, String message) {
    var thrown = assertThrows(formula, ExpressionException.class, () -> new Run(formula));
    assertThat(thrown.getMessage(), containsString(message));
  }
}
