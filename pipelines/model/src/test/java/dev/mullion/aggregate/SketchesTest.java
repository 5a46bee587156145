package dev.mullion.aggregate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.Assert.assertThrows;

import dev.mullion.row.BadValueException;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

public class SketchesTest {
  private final Random random = new Random(4);

  @Test
  public void aPercentileIsWithinOnePercentOfTheExactOneInAnyOrder() {
    var run =
        new Run(
            Stream.of("0", "0.01", "0.3", "0.5", "0.999", "1")
                .flatMap(
                    p -> Stream.of("percentile(x, " + p + ")", "approx_percentile(x, " + p + ")"))
                .toArray(String[]::new));
    for (int round = 0; round < 150; round++) {
      int size = 1 + random.nextInt(round % 10 == 0 ? 5_000 : 12);
      List<Event<Inputs>> events =
          run.events(Stream.generate(this::signedWithALongTail).limit(size).toList());
      List<Object> results = run.results(run.scrambled(events, random));
      for (int i = 0; i < results.size(); i += 2) {
        var exact = (BigDecimal) results.get(i);
        assertThat((BigDecimal) results.get(i + 1), closeTo(exact, exact.abs().movePointLeft(2)));
      }
      assertThat(results, is(run.results(run.accumulate(events))));
    }
  }

  private BigDecimal signedWithALongTail() {
    return BigDecimal.valueOf((random.nextInt(5) - 1) * Math.exp(8 * random.nextGaussian()));
  }

  @Test
  public void aNumberThatTheSketchCannotHoldIsABadValue() {
    var run = new Run("approx_percentile(x, 0.5)");
    var thrown = assertThrows(BadValueException.class, () -> run.events(List.of("1e-400")));
    assertThat(thrown.getMessage(), containsString("use percentile"));
  }

  @Test
  public void aDistinctCountIsTheSameInAnyOrderOnBothSidesOfItsChangeOfForm() {
    var run = new Run("approx_count_distinct(x)");
    for (int distinct : List.of(1, 100, 1_024, 1_025, 5_000)) {
      var events =
          run.events(IntStream.range(0, 2 * distinct).mapToObj(i -> "u" + i % distinct).toList());
      List<Object> inOrder = run.results(run.accumulate(events));
      assertThat(run.results(run.scrambled(events, random)), is(inOrder));
      assertThat(
          ((BigDecimal) inOrder.get(0)).doubleValue(),
          closeTo(distinct, distinct > 1_024 ? 0.04 * distinct : 0));
    }
  }

  @Test
  public void aDistinctCountHasAStandardErrorUnderTwoPercentInBoundedSpace() throws Exception {
    var run = new Run("approx_count_distinct(x)");
    int trials = 40;
    double squaredErrors = 0;
    for (int trial = 0; trial < trials; trial++) {
      int distinct = 2_000 + random.nextInt(60_000);
      Accumulator accumulator = run.fn.createAccumulator();
      for (int i = 0; i < distinct; i++) {
        accumulator.states[0].add(trial + "-" + i, null);
      }
      double error = ((BigDecimal) run.results(accumulator).get(0)).doubleValue() / distinct - 1;
      squaredErrors += error * error;
      assertThat(CoderUtils.encodeToByteArray(run.coder, accumulator).length, lessThan(4_110));
    }
    assertThat(Math.sqrt(squaredErrors / trials), lessThan(0.02));
  }
}
