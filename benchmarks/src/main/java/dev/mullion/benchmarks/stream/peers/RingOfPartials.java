package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.stream.Summation;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * A sliding count window that keeps a sum for each step and their total, where Flink's own keeps
 * every event. It counts in arrival order. Events and results are a key, a time and a value.
 */
final class RingOfPartials
    extends KeyedProcessFunction<Long, Tuple3<Long, Long, Long>, Tuple3<Long, Long, Long>> {
  private static final int EVENTS = 0;
  private static final int TOTAL = 1;
  private static final int RING = 2;

  private final int every;
  private final int steps;

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private transient ValueState<long[]> sums;

  RingOfPartials(Summation.Count count) {
    every = count.every();
    steps = count.size() / count.every();
  }

  @Override
  public void open(OpenContext context) {
    sums =
        getRuntimeContext()
            .getState(
                new ValueStateDescriptor<>(
                    "sums", PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO));
  }

  @Override
  public void processElement(
      Tuple3<Long, Long, Long> event, Context context, Collector<Tuple3<Long, Long, Long>> out)
      throws Exception {
    long[] state = sums.value();
    state = state == null ? new long[RING + steps] : state;
    int step = RING + (int) (state[EVENTS] / every % steps);
    if (state[EVENTS] % every == 0) {
      state[TOTAL] -= state[step];
      state[step] = 0;
    }
    state[step] += event.f2;
    state[TOTAL] += event.f2;
    if (++state[EVENTS] % every == 0) {
      out.collect(Tuple3.of(event.f0, event.f1, state[TOTAL]));
    }
    sums.update(state);
  }
}
