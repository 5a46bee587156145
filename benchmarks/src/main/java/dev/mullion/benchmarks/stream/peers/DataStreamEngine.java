package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.Summation;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.types.LongValue;
import org.apache.flink.util.Collector;

/** Flink's DataStream API, with incremental aggregates, object reuse and no Kryo. */
public final class DataStreamEngine implements Engine {
  /** A key, an event time and a value: each result, and a count window's input. */
  private static final TypeInformation<Tuple3<Long, Long, Long>> TRIPLE =
      Types.TUPLE(Types.LONG, Types.LONG, Types.LONG);

  private static final TypeInformation<Tuple2<Long, Long>> PAIR =
      Types.TUPLE(Types.LONG, Types.LONG);

  /** An environment that fails rather than fall back to Kryo. */
  public static StreamExecutionEnvironment environment(Configuration configuration) {
    configuration.set(PipelineOptions.GENERIC_TYPES, false);
    return StreamExecutionEnvironment.createLocalEnvironment(Trial.PARALLELISM, configuration);
  }

  @Override
  public String title() {
    return "Flink DataStream";
  }

  @Override
  public void run(Question question, Backend backend, Trial run) throws Exception {
    StreamExecutionEnvironment env = environment(backend.configuration(run));
    results(env, question)
        .sinkTo(
            new LedgerSink<>(question, (result, to) -> to.enter(result.f0, result.f1, result.f2)));
    env.execute();
  }

  private static DataStream<Tuple3<Long, Long, Long>> results(
      StreamExecutionEnvironment env, Question question) {
    Events events = question.events();
    if (question.operation() instanceof Summation.Sliding sliding) {
      var slices = sum(keyed(env, events), TumblingEventTimeWindows.of(sliding.every()));
      if (sliding.overlap() == 1) {
        return slices;
      }
      // Only each slice's sum goes to its many windows, and it is on the right worker already.
      return sum(
          DataStreamUtils.reinterpretAsKeyedStream(
              slices.map(slice -> Tuple2.of(slice.f0, slice.f2), PAIR),
              slice -> slice.f0,
              Types.LONG),
          SlidingEventTimeWindows.of(sliding.size(), sliding.every()));
    }
    if (question.operation() instanceof Summation.Sessions sessions) {
      return sum(keyed(env, events), EventTimeSessionWindows.withGap(sessions.gap()));
    }
    if (question.operation() instanceof Summation.Count count) {
      // Flink counts in arrival order, which is event order only behind a single source. That
      // source is idle most of the time; the windows still run on both cores.
      return FlinkEvents.read(
              env, events, TRIPLE, (key, value, time) -> Tuple3.of(key, time, value))
          .setParallelism(1)
          .keyBy(event -> event.f0, Types.LONG)
          .process(new RingOfPartials(count), TRIPLE);
    }
    return keyed(env, events)
        .process(new SubtractingTrailing((Summation.Trailing) question.operation()), TRIPLE);
  }

  private static KeyedStream<Tuple2<Long, Long>, Long> keyed(
      StreamExecutionEnvironment env, Events events) {
    return FlinkEvents.read(env, events, PAIR, (key, value, time) -> Tuple2.of(key, value))
        .keyBy(event -> event.f0, Types.LONG);
  }

  private static DataStream<Tuple3<Long, Long, Long>> sum(
      KeyedStream<Tuple2<Long, Long>, Long> events, WindowAssigner<Object, TimeWindow> windows) {
    return events.window(windows).aggregate(new Sum(), new WithKeyAndTime());
  }

  private static final class Sum implements AggregateFunction<Tuple2<Long, Long>, LongValue, Long> {
    @Override
    public LongValue createAccumulator() {
      return new LongValue();
    }

    @Override
    public LongValue add(Tuple2<Long, Long> event, LongValue sum) {
      sum.setValue(sum.getValue() + event.f1);
      return sum;
    }

    @Override
    public LongValue merge(LongValue sum, LongValue other) {
      sum.setValue(sum.getValue() + other.getValue());
      return sum;
    }

    @Override
    public Long getResult(LongValue sum) {
      return sum.getValue();
    }
  }

  private static final class WithKeyAndTime
      implements WindowFunction<Long, Tuple3<Long, Long, Long>, Long, TimeWindow> {
    @Override
    public void apply(
        Long key, TimeWindow window, Iterable<Long> sum, Collector<Tuple3<Long, Long, Long>> out) {
      out.collect(Tuple3.of(key, window.maxTimestamp(), sum.iterator().next()));
    }
  }
}
