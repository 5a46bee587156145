package dev.mullion.aggregate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.comparesEqualTo;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

/** Seeded comparisons with a recomputation from the plain list of values. */
public class ExactAggregatesTest {
  private static final MathContext WIDE = new MathContext(200);

  private final Run run = new Run(Run.EXACT);
  private final Random random = new Random(3);

  /** Small repeating numbers, or ones around the size at which a scaled long overflows. */
  private List<String> randomValues(int count) {
    int bits = List.of(3, 20, 59, 70).get(random.nextInt(4));
    int scales = List.of(1, 3, 21).get(random.nextInt(3));
    boolean signed = random.nextBoolean();
    List<String> values = new ArrayList<>();
    while (values.size() < count) {
      var number = new BigDecimal(new BigInteger(bits, random), random.nextInt(scales));
      String text = (signed && random.nextBoolean() ? number.negate() : number).toPlainString();
      values.add(random.nextInt(10) == 0 ? null : text);
    }
    return values;
  }

  @Test
  public void resultsEqualARecomputation() {
    for (int round = 0; round < 400; round++) {
      List<String> values = randomValues(12 + random.nextInt(80));
      List<Object> results = run.results(run.accumulate(run.events(values)));
      Function<String, Object> result = formula -> results.get(List.of(Run.EXACT).indexOf(formula));
      Function<String, BigDecimal> number = result.andThen(BigDecimal.class::cast);

      List<String> present = values.stream().filter(Objects::nonNull).toList();
      List<BigDecimal> sorted = present.stream().map(BigDecimal::new).sorted().toList();
      int n = sorted.size();
      BigDecimal sum = sorted.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
      BigDecimal mean = sum.divide(BigDecimal.valueOf(n), WIDE);
      BigDecimal deviation =
          sorted.stream()
              .map(x -> x.subtract(mean).pow(2))
              .reduce(BigDecimal.ZERO, BigDecimal::add)
              .divide(BigDecimal.valueOf(n - 1), WIDE)
              .sqrt(MathContext.DECIMAL128);

      assertThat(number.apply("count(*)").intValue(), is(values.size()));
      assertThat(number.apply("count(x)").intValue(), is(n));
      assertThat(number.apply("count(distinct x)").intValue(), is(Set.copyOf(present).size()));
      assertThat(number.apply("sum(x)"), is(sum));
      assertThat(number.apply("avg(x)"), closeTo(mean, mean.abs().movePointLeft(15)));
      assertThat(number.apply("stddev(x)"), closeTo(deviation, deviation.movePointLeft(15)));
      assertThat(result.apply("first(x)"), is(present.get(0)));
      assertThat(result.apply("last(x)"), is(present.get(n - 1)));
      assertThat(result.apply("collect(x)"), is(present));
      for (String least : List.of("min(x)", "percentile(x, 0)")) {
        assertThat(number.apply(least), comparesEqualTo(sorted.get(0)));
      }
      for (String greatest : List.of("max(x)", "percentile(x, 1)", "percentile_cont(x, 1)")) {
        assertThat(number.apply(greatest), comparesEqualTo(sorted.get(n - 1)));
      }
      int rank = IntStream.rangeClosed(1, n).filter(r -> 10 * r >= 3 * n).findFirst().orElseThrow();
      assertThat(number.apply("percentile(x, 0.3)"), comparesEqualTo(sorted.get(rank - 1)));
      assertThat(number.apply("percentile_cont(x, 0.3)"), comparesEqualTo(atTenths(sorted, 3)));
      assertThat(number.apply("median(x)"), comparesEqualTo(atTenths(sorted, 5)));
    }
  }

  private static BigDecimal atTenths(List<BigDecimal> sorted, int tenths) {
    int place = tenths * (sorted.size() - 1);
    return sorted
        .get(place / 10)
        .multiply(BigDecimal.valueOf(10 - place % 10, 1))
        .add(sorted.get(place / 10 + 1).multiply(BigDecimal.valueOf(place % 10, 1)));
  }

  @Test
  public void orderAndGroupingChangeNothingNotEvenAPrintedScale() {
    for (int round = 0; round < 400; round++) {
      List<Event<Inputs>> events = run.events(randomValues(random.nextInt(80)));
      assertThat(
          run.results(run.scrambled(events, random)), is(run.results(run.accumulate(events))));
    }
  }

  @Test
  public void mergingNeitherChangesNorAliasesTheOther() {
    var all =
        new Run(
            Stream.concat(
                    Stream.of(Run.EXACT),
                    Stream.of("approx_percentile(x, 0.5)", "approx_count_distinct(x)"))
                .toArray(String[]::new));
    for (int size : List.of(5, 3_000)) {
      List<Event<Inputs>> events =
          all.events(random.ints(2L * size).mapToObj(Integer::toString).toList());
      Accumulator other = all.accumulate(events.subList(0, size));
      List<Object> before = all.results(other);

      Accumulator merged = all.merge(all.fn.createAccumulator(), other);
      assertThat(all.results(merged), is(before));
      events.subList(size, 2 * size).forEach(event -> all.fn.addInput(merged, event));
      assertThat(all.results(all.recode(other)), is(before));
      assertThat(all.results(merged), is(all.results(all.accumulate(events))));
    }
  }

  @Test
  public void aTallyAnswersForASlidingRangeWhosePiecesLeaveInOtherCuts() {
    var keeps = (ValueKeepingFn<Inputs>) run.fn;
    for (int round = 0; round < 30; round++) {
      List<Event<Inputs>> events = run.events(randomValues(300));
      KeepsValues.Tally<Accumulator, Aggregated> tally = keeps.newTally();
      int from = 0;
      int to = 0;
      while (from < events.size()) {
        int newTo = Math.min(events.size(), to + random.nextInt(20));
        int newFrom = Math.min(newTo, from + random.nextInt(16));
        tally.add(run.scrambled(events.subList(to, newTo), random));
        tally.remove(run.scrambled(events.subList(from, newFrom), random));
        from = newFrom;
        to = newTo;

        Accumulator whole = run.accumulate(events.subList(from, to));
        Accumulator summary = run.recode(keeps.summarize(whole));
        assertThat(run.results(tally.extract(summary)), is(run.results(whole)));
      }
    }
  }

  @Test
  public void aSummaryHoldsNoValues() {
    var keeps = (ValueKeepingFn<Inputs>) run.fn;
    List<Object> results = run.results(keeps.summarize(run.accumulate(run.events(List.of("1")))));
    assertThat(results.subList(0, 3), is(List.of(BigDecimal.ONE, BigDecimal.ONE, BigDecimal.ZERO)));
    assertThat(results.subList(10, results.size()), is(Collections.nCopies(7, null)));
  }
}
