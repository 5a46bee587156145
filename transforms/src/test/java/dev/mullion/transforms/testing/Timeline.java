package dev.mullion.transforms.testing;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.Late;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;

/**
 * Plays moves through a TestStream, and asserts what comes out after each one and before the next.
 * After every move it sends a hopelessly late probe through the same shard, and the probes' late
 * reports divide the output into moves.
 */
public final class Timeline<V, O> {
  private static final String PROBE = "probe";
  private static final Instant LONG_AGO = Instant.ofEpochMilli(-1_000_000_000);
  private static final List<String> LOG = Collections.synchronizedList(new ArrayList<>());

  private final PerKey<String, V, O> step;
  private final V probeValue;
  private final SerializableFunction<O, String> format;
  private final List<String> moves = new ArrayList<>();
  private final List<List<String>> expected = new ArrayList<>();
  private TestStream.Builder<KV<String, V>> stream;

  public Timeline(
      PerKey<String, V, O> step,
      Coder<V> coder,
      V probeValue,
      SerializableFunction<O, String> format) {
    this.step = step;
    this.probeValue = probeValue;
    this.format = format;
    stream =
        TestStream.create(KvCoder.of(StringUtf8Coder.of(), coder))
            .advanceWatermarkTo(Instant.ofEpochMilli(-1_000));
  }

  public static <O> Timeline<Long, O> of(
      PerKey<String, Long, O> step, SerializableFunction<O, String> format) {
    return new Timeline<>(step, VarLongCoder.of(), 0L, format);
  }

  public Timeline<V, O> event(long time, V value, String... thenExpected) {
    stream =
        stream.addElements(TimestampedValue.of(KV.of("key", value), Instant.ofEpochMilli(time)));
    return probe("event " + value + " at " + time, thenExpected);
  }

  public Timeline<V, O> watermark(long time, String... thenExpected) {
    stream = stream.advanceWatermarkTo(Instant.ofEpochMilli(time));
    return probe("watermark " + time, thenExpected);
  }

  /** Only the DirectRunner can do this. */
  public Timeline<V, O> wallClockPlus(long millis, String... thenExpected) {
    stream = stream.advanceProcessingTime(Duration.millis(millis));
    return probe("wall clock + " + millis, thenExpected);
  }

  /** Ends the input, runs the pipeline, and also checks that no state is left. */
  public void end(String... thenExpected) {
    expect("end", thenExpected);
    LOG.clear();
    Pipeline pipeline = Pipeline.create(Runners.options());
    Runners.keepInOrder(pipeline);
    Results<String, V, O> results =
        pipeline.apply(stream.advanceWatermarkToInfinity()).apply(step.withShards(1));
    SerializableFunction<O, String> resultFormat = format;
    results
        .output()
        .apply("LogResults", ParDo.of(new Log<>(result -> resultFormat.apply(result.getValue()))));
    results.late().apply("LogLate", ParDo.of(new Log<>(Timeline::describe)));
    Runners.assertNoStateIsLeft(pipeline.run());

    List<List<String>> actual = new ArrayList<>(List.of(new ArrayList<>()));
    for (String line : LOG) {
      if (line.equals(PROBE)) {
        actual.add(new ArrayList<>());
      } else {
        actual.get(actual.size() - 1).add(line);
      }
    }
    assertThat(actual.size(), is(moves.size()));
    for (int i = 0; i < moves.size(); i++) {
      assertThat(
          "after " + moves.get(i) + " in " + actual,
          actual.get(i).stream().sorted().toList(),
          is(expected.get(i)));
    }
  }

  private Timeline<V, O> probe(String move, String... rows) {
    stream = stream.addElements(TimestampedValue.of(KV.of(PROBE, probeValue), LONG_AGO));
    expect(move, rows);
    return this;
  }

  private void expect(String move, String... rows) {
    moves.add(move);
    expected.add(Stream.of(rows).sorted().toList());
  }

  private static <V> String describe(KV<String, Late<V>> event) {
    Late<V> late = event.getValue();
    return event.getKey().equals(PROBE)
        ? PROBE
        : "%s %s at %d by %d"
            .formatted(
                late.reason(),
                late.value(),
                late.eventTime().getMillis(),
                late.watermark().getMillis());
  }

  private static final class Log<T> extends DoFn<T, Void> {
    private final SerializableFunction<T, String> format;

    Log(SerializableFunction<T, String> format) {
      this.format = format;
    }

    @ProcessElement
    public void process(@Element T element) {
      LOG.add(format.apply(element));
    }
  }
}
