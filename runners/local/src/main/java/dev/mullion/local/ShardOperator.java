package dev.mullion.local;

import static java.util.Objects.requireNonNull;

import dev.mullion.local.Graph.Node;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.runners.core.DoFnRunner;
import org.apache.beam.runners.core.StateInternals;
import org.apache.beam.runners.core.StepContext;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Runs a stateful step's function, with the state and timers of the shards that it is given. */
final class ShardOperator implements LocalOperator, StepContext {
  /** Beam 2.70 has no last parameter, which later says whether a drain fired the timer. */
  private static final Method ON_TIMER =
      Arrays.stream(DoFnRunner.class.getMethods())
          .filter(method -> method.getName().equals("onTimer"))
          .findFirst()
          .orElseThrow();

  private final FunctionOperator function;
  private final CellStore store;
  private final Map<Integer, OpenShard> shards = new TreeMap<>();
  private @Nullable OpenShard current;
  private long watermark = Watermarks.START;

  private record OpenShard(ShardState state, PendingTimers timers) {}

  ShardOperator(
      Node node, DoFn<?, ?> fn, CellStore store, Connections connections, PipelineOptions options) {
    this.store = store;
    this.function = new FunctionOperator(node, fn, this, connections, options);
  }

  @Override
  public void accept(WindowedValue<?> block) {
    current =
        shards.computeIfAbsent(
            (Integer) requireNonNull(((KV<?, ?>) block.getValue()).getKey()),
            id ->
                new OpenShard(
                    new ShardState(id, store.newCells()), new PendingTimers(() -> watermark)));
    function.accept(block);
  }

  @Override
  public long advance(long input) {
    watermark = input;
    long now = System.currentTimeMillis();
    long output = input;
    for (OpenShard shard : shards.values()) {
      current = shard;
      for (var due = shard.timers.takeDue(now); due != null; due = shard.timers.takeDue(now)) {
        fire(shard, due);
      }
      output = Math.min(output, shard.timers.hold());
    }
    return output;
  }

  /** Ends the input of the shards so far, and makes ready for others. */
  void endShards() {
    advance(Watermarks.END);
    shards.values().forEach(shard -> shard.state.release());
    shards.clear();
    watermark = Watermarks.START;
  }

  private void fire(OpenShard shard, PendingTimers.Timer timer) {
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                timer.id(),
                timer.family(),
                shard.state.getKey(),
                GlobalWindow.INSTANCE,
                timer.time(),
                timer.outputTime(),
                timer.domain()));
    if (ON_TIMER.getParameterCount() > arguments.size()) {
      arguments.add(normal(ON_TIMER.getParameterTypes()[arguments.size()]));
    }
    try {
      ON_TIMER.invoke(function.inBundle(), arguments.toArray());
    } catch (InvocationTargetException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object normal(Class<?> causedByDrain) {
    return Arrays.stream(causedByDrain.getEnumConstants())
        .filter(constant -> constant.toString().equals("NORMAL"))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void finishBundle() {
    function.finishBundle();
  }

  @Override
  public StateInternals stateInternals() {
    return requireNonNull(current).state;
  }

  @Override
  public TimerInternals timerInternals() {
    return requireNonNull(current).timers;
  }
}
