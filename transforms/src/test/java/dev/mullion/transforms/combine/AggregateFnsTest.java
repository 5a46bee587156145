package dev.mullion.transforms.combine;

import static dev.mullion.transforms.combine.AggregateFns.adapting;
import static dev.mullion.transforms.combine.AggregateFns.approxCountDistinct;
import static dev.mullion.transforms.combine.AggregateFns.approxPercentile;
import static dev.mullion.transforms.combine.AggregateFns.collect;
import static dev.mullion.transforms.combine.AggregateFns.count;
import static dev.mullion.transforms.combine.AggregateFns.countDistinct;
import static dev.mullion.transforms.combine.AggregateFns.first;
import static dev.mullion.transforms.combine.AggregateFns.last;
import static dev.mullion.transforms.combine.AggregateFns.max;
import static dev.mullion.transforms.combine.AggregateFns.maxBy;
import static dev.mullion.transforms.combine.AggregateFns.mean;
import static dev.mullion.transforms.combine.AggregateFns.median;
import static dev.mullion.transforms.combine.AggregateFns.min;
import static dev.mullion.transforms.combine.AggregateFns.minBy;
import static dev.mullion.transforms.combine.AggregateFns.percentile;
import static dev.mullion.transforms.combine.AggregateFns.percentileCont;
import static dev.mullion.transforms.combine.AggregateFns.stddev;
import static dev.mullion.transforms.combine.AggregateFns.sum;
import static dev.mullion.transforms.combine.AggregateFns.together;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.instanceOf;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.accumulator.AggregateState;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.beam.sdk.coders.BigDecimalCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.DoubleCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.CoderProperties;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.joda.time.Instant;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;

public class AggregateFnsTest {
  private static final Coder<Long> LONGS = VarLongCoder.of();
  private static final CoderRegistry REGISTRY = CoderRegistry.createDefault();

  private record Reading(long time, long value) {}

  private static final AggregateFn<Reading, List<Object>> ALL =
      AggregateFns.<Reading>together(
              List.of(
                  count(),
                  countDistinct(LONGS).of(Reading::value),
                  approxCountDistinct(LONGS).of(Reading::value),
                  sum().of(Reading::value),
                  sum().of(Reading::value).where(it -> it.value() >= 0),
                  percentile(0.5).of(Reading::value),
                  min(LONGS).of(Reading::value),
                  max(LONGS).of(Reading::value),
                  first(LONGS).of(Reading::value),
                  last(LONGS).of(Reading::value),
                  minBy(Reading::time, LONGS, Reading::value, LONGS),
                  maxBy(Reading::time, LONGS, Reading::value, LONGS),
                  together(List.of(collect(LONGS).of(Reading::value)))))
          .withTimestamps(it -> Instant.ofEpochMilli(it.time()));

  private static List<Object> naive(List<Reading> inOrder) {
    List<Long> values = inOrder.stream().map(Reading::value).toList();
    List<Long> sorted = values.stream().sorted().toList();
    List<Long> kept = values.stream().filter(it -> it >= 0).toList();
    long distinct = values.stream().distinct().count();
    return Arrays.asList(
        (long) values.size(),
        distinct,
        distinct,
        BigDecimal.valueOf(values.stream().mapToLong(it -> it).sum()),
        kept.isEmpty() ? null : BigDecimal.valueOf(kept.stream().mapToLong(it -> it).sum()),
        BigDecimal.valueOf(sorted.get((sorted.size() - 1) / 2)),
        Collections.min(values),
        Collections.max(values),
        values.get(0),
        values.get(values.size() - 1),
        inOrder.get(values.indexOf(Collections.min(values))).time(),
        inOrder.get(values.indexOf(Collections.max(values))).time(),
        List.of(values));
  }

  @Test
  @SuppressWarnings("unchecked")
  public void anySplitAndOrderGivesTheNaiveResult() throws IOException {
    var fn = SerializableUtils.clone(ALL);
    Coder<AggregateState> coder = fn.getAccumulatorCoder(REGISTRY, null);
    var keeping = (KeepsValues<AggregateState, List<Object>>) fn;
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      List<Reading> readings = new ArrayList<>();
      for (int time = random.nextInt(30); time >= 0; time--) {
        readings.add(new Reading(time, random.nextInt(12) - 4));
      }
      Collections.shuffle(readings, random);
      List<AggregateState> pieces = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        pieces.add(fn.createAccumulator());
      }
      readings.forEach(it -> fn.addInput(pieces.get(random.nextInt(4)), it));
      readings.sort(Comparator.comparingLong(Reading::time));

      var tally = keeping.newTally();
      AggregateState gone = fn.addInput(fn.createAccumulator(), new Reading(-1, 99));
      tally.add(gone);
      AggregateState summary = fn.createAccumulator();
      AggregateState whole = fn.createAccumulator();
      for (AggregateState piece : pieces) {
        tally.add(piece);
        summary = fn.mergeAccumulators(List.of(summary, keeping.summarize(piece)));
        whole = fn.mergeAccumulators(List.of(whole, CoderUtils.clone(coder, piece)));
      }
      tally.remove(gone);
      List<Object> result = CoderUtils.clone(fn.outputCoder(), fn.extractOutput(whole));
      assertThat("seed " + seed, result, is(naive(readings)));
      assertThat("seed " + seed, tally.extract(summary), is(naive(readings)));
    }
  }

  @Test
  public void ofNoValuesACountIsZeroAndTheRestAreNull() throws IOException {
    List<Object> expected = new ArrayList<>(List.of(0L, 0L, 0L));
    expected.addAll(Collections.nCopies(9, null));
    expected.add(Collections.singletonList(null));
    assertThat(CoderUtils.clone(ALL.outputCoder(), ALL.apply(List.of())), is(expected));
    List<Double> missing = Arrays.asList(null, Double.NaN, 2.0);
    assertThat(count().apply(missing), is(1L));
    assertThat(max(DoubleCoder.of()).apply(missing), is(2.0));
    assertThat(mean().apply(missing), is(new BigDecimal("2")));
  }

  @Test
  public void numbersOfEveryTypeAreExact() throws IOException {
    assertThat(sum().apply(Collections.nCopies(10, 0.1)), is(new BigDecimal("1.0")));
    assertThat(
        sum().apply(List.of(0.1f, (byte) 1, new BigDecimal("2.50"))), is(new BigDecimal("3.60")));
    AggregateFn<Long, BigDecimal> sum = sum();
    AggregateState huge = sum.createAccumulator();
    List.of(Long.MAX_VALUE, Long.MAX_VALUE, 2L).forEach(it -> sum.addInput(huge, it));
    assertThat(
        sum.extractOutput(CoderUtils.clone(sum.getAccumulatorCoder(REGISTRY, LONGS), huge)),
        is(BigDecimal.valueOf(2).pow(64)));
    assertThat(median().apply(List.of(1, 4)), is(new BigDecimal("2.5")));
    assertThat(percentileCont(0.25).apply(List.of(1, 5)), is(new BigDecimal("2")));
    assertThat(stddev().apply(List.of(1, 3, 5)), is(new BigDecimal("2")));
  }

  @Test
  public void sketchesStayWithinTheirError() {
    List<Long> many = LongStream.rangeClosed(1, 20_000).boxed().toList();
    assertThat(approxPercentile(0.9).apply(many).doubleValue(), closeTo(18_000, 180));
    assertThat(approxCountDistinct(LONGS).apply(many).doubleValue(), closeTo(20_000, 720));
  }

  @Test
  public void distinctValuesAreToldApartByWhatTheyHold() {
    List<byte[]> arrays = List.of(new byte[] {-1}, new byte[] {-1}, new byte[] {-2});
    assertThat(countDistinct(ByteArrayCoder.of()).apply(arrays), is(2L));
    assertThat(countDistinct(DoubleCoder.of()).apply(List.of(0.0, -0.0, 1.0)), is(2L));
    List<BigDecimal> sevens = List.of(new BigDecimal("7"), new BigDecimal("7.0"));
    assertThat(countDistinct(BigDecimalCoder.of()).apply(sevens), is(1L));
  }

  @Test
  public void anotherFunctionCanBeOneOfSeveral() throws IOException {
    var product = Combine.BinaryCombineFn.<Long>of((a, b) -> a * b);
    var fn =
        AggregateFns.<Long>together(
            List.of(sum(), adapting(product, product.getAccumulatorCoder(REGISTRY, LONGS), LONGS)));
    AggregateState two = fn.addInput(fn.createAccumulator(), 2L);
    AggregateState five = fn.addInput(fn.addInput(fn.createAccumulator(), 5L), null);
    five = CoderUtils.clone(fn.getAccumulatorCoder(REGISTRY, LONGS), five);
    assertThat(
        fn.extractOutput(fn.mergeAccumulators(List.of(two, five))),
        is(List.of(BigDecimal.valueOf(7), 10L)));
  }

  @Test
  public void badUseIsRefusedWithTheFix() {
    assertRefused(() -> percentile(95), "the 95th percentile is 0.95");
    assertRefused(() -> percentile(Double.NaN), "from 0 to 1");
    assertRefused(() -> countDistinct(SerializableCoder.of(String.class)), "deterministic");
    assertRefused(() -> sum().apply(List.of(Double.POSITIVE_INFINITY)), "not Infinity");
    assertRefused(() -> sum().apply(List.of(new BigDecimal("1e999999999"))), "1,000 digits");
    assertRefused(() -> approxPercentile(0.5).apply(List.of(1e200)), "-100 to 100");
    assertRefused(() -> first(LONGS).apply(List.of(1L)), "withTimestamps");
  }

  @Test
  public void itSaysWhatItIs() {
    assertThat(
        DisplayData.from(percentile(0.95)).items().stream()
            .map(item -> item.getKey() + "=" + item.getValue())
            .sorted()
            .toList(),
        is(List.of("aggregate=percentile(0.95)", "keepsValues=true")));
    assertThat(sum(), not(instanceOf(KeepsValues.class)));
    assertThat(sum().where(it -> true).getInputType().getRawType(), is((Object) Number.class));
    assertThat(first(LONGS).getInputType().getRawType(), is((Object) Long.class));
    CoderProperties.coderSerializable(ALL.getAccumulatorCoder(REGISTRY, null));
    CoderProperties.coderSerializable(ALL.outputCoder());
  }

  private static void assertRefused(ThrowingRunnable use, String advice) {
    assertThat(
        assertThrows(IllegalArgumentException.class, use).getMessage(), containsString(advice));
  }
}
