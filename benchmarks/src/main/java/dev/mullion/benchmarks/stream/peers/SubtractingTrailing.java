package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.stream.Summation;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Trailing sums at a constant cost for each event: each range keeps a total, adds an event when the
 * watermark passes it, and subtracts those that have left. The input's times must be distinct.
 */
final class SubtractingTrailing
    extends KeyedProcessFunction<Long, Tuple2<Long, Long>, Tuple3<Long, Long, Long>> {
  // The totals' array has these three for each range, and then the number of events so far.
  private static final int SUM = 0;
  private static final int OLDEST = 1;
  private static final int OLDEST_TIME = 2;
  private static final int PER_RANGE = 3;

  private final long[] ranges;

  /** Values by their times, until the watermark has passed them. */
  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private transient MapState<Long, Long> waiting;

  /** Each event's time and value, by its number in event order. */
  @SuppressWarnings("NullAway.Init")
  private transient MapState<Long, long[]> queue;

  @SuppressWarnings("NullAway.Init")
  private transient ValueState<long[]> totals;

  SubtractingTrailing(Summation.Trailing trailing) {
    ranges = trailing.ranges().stream().mapToLong(Duration::toMillis).toArray();
  }

  @Override
  public void open(OpenContext context) {
    var longs = PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;
    var runtime = getRuntimeContext();
    waiting = runtime.getMapState(new MapStateDescriptor<>("waiting", Types.LONG, Types.LONG));
    queue = runtime.getMapState(new MapStateDescriptor<>("queue", Types.LONG, longs));
    totals = runtime.getState(new ValueStateDescriptor<>("totals", longs));
  }

  @Override
  public void processElement(
      Tuple2<Long, Long> event, Context context, Collector<Tuple3<Long, Long, Long>> out)
      throws Exception {
    waiting.put(context.timestamp(), event.f1);
    context.timerService().registerEventTimeTimer(context.timestamp());
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<Tuple3<Long, Long, Long>> out)
      throws Exception {
    long value = waiting.get(time);
    waiting.remove(time);
    long[] state = totals.value();
    if (state == null) {
      state = new long[PER_RANGE * ranges.length + 1];
      for (int range = 0; range < ranges.length; range++) {
        state[PER_RANGE * range + OLDEST_TIME] = time;
      }
    }
    queue.put(state[state.length - 1]++, new long[] {time, value});
    long folded = 0;
    for (int range = 0; range < ranges.length; range++) {
      state[PER_RANGE * range + SUM] += value;
      subtractBefore(time - ranges[range], range, state);
      folded = Summation.Trailing.fold(folded, state[PER_RANGE * range + SUM]);
    }
    totals.update(state);
    out.collect(Tuple3.of(context.getCurrentKey(), time, folded));
  }

  /** The newest event is always in range, so the queue never runs out. */
  private void subtractBefore(long start, int range, long[] state) throws Exception {
    int at = PER_RANGE * range;
    if (state[at + OLDEST_TIME] >= start) {
      return;
    }
    long[] oldest = queue.get(state[at + OLDEST]);
    while (oldest[0] < start) {
      state[at + SUM] -= oldest[1];
      if (range == ranges.length - 1) {
        queue.remove(state[at + OLDEST]);
      }
      oldest = queue.get(++state[at + OLDEST]);
    }
    state[at + OLDEST_TIME] = oldest[0];
  }
}
