package dev.mullion.transforms;

import dev.mullion.transforms.engine.InnerContext;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PagedQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.TimestampedValue;

/**
 * Gives a function each window of another operation whole, with how it differs from the one before.
 *
 * @param windows an operation whose results are the windows' events, and which never revises one
 * @param keepUntil from a window's end, the watermark up to which a next window is compared with it
 */
record WholeWindows<K, V, O>(
    Operation<K, V, WindowResult<List<Event<V>>>> windows,
    SerializableFunction<Long, Long> keepUntil,
    SerializableFunction<WholeWindow<K, V>, O> fn,
    Coder<Event<V>> eventCoder)
    implements Operation<K, V, WindowResult<O>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, WindowResult<O>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return windows.describe() + ", whole";
  }

  @Override
  public Verdict judge(long time, long watermark) {
    return windows.judge(time, watermark);
  }

  @Override
  public long outputDelay() {
    return windows.outputDelay();
  }

  private static final class Machine<K, V, O>
      implements KeyMachine<V>, InnerContext<K, WindowResult<List<Event<V>>>> {
    private final WholeWindows<K, V, O> operation;
    private final KeyContext<K, WindowResult<O>> context;
    private final KeyMachine<V> inner;
    private final PagedQueue<Event<V>> previous;
    private long forgetAt = NEVER;

    Machine(WholeWindows<K, V, O> operation, KeyContext<K, WindowResult<O>> context) {
      this.operation = operation;
      this.context = context;
      previous = new PagedQueue<>(context.pages(), operation.eventCoder());
      inner = operation.windows().newMachine(this);
    }

    @Override
    public void emitFinal(WindowResult<List<Event<V>>> window, long time, Position position) {
      List<Event<V>> before = new ArrayList<>();
      while (!previous.isEmpty()) {
        before.add(previous.remove());
      }
      List<Event<V>> now = window.value();
      now.forEach(previous::add);
      forgetAt = operation.keepUntil().apply(window.endMillis());
      WholeWindow<K, V> whole =
          new WholeWindow<>(
              key(),
              window.start(),
              window.end(),
              without(now, List.of()),
              without(now, before),
              without(before, now));
      context.emitFinal(window.withValue(operation.fn().apply(whole)), time, position);
    }

    private List<TimestampedValue<V>> without(List<Event<V>> events, List<Event<V>> left) {
      Set<Event<V>> leftOut = new TreeSet<>(Event.order());
      leftOut.addAll(left);
      return events.stream()
          .filter(event -> !leftOut.contains(event))
          .map(Event::timestamped)
          .toList();
    }

    @Override
    public void onEvent(Event<V> event) {
      inner.onEvent(event);
    }

    @Override
    public long wakeTime() {
      return Math.min(inner.wakeTime(), forgetAt);
    }

    @Override
    public void onWake() {
      if (inner.wakeTime() <= watermark()) {
        inner.onWake();
      } else {
        previous.clear();
        forgetAt = NEVER;
      }
    }

    @Override
    public void write(ByteSink out) {
      inner.write(out);
      previous.write(out);
      Times.write(forgetAt, out);
    }

    @Override
    public void read(ByteSource in) {
      inner.read(in);
      previous.read(in);
      forgetAt = Times.read(in);
    }

    @Override
    public void emitPane(WindowResult<List<Event<V>>> window, long time, Position position) {
      throw new IllegalStateException("a whole window has one pane");
    }

    @Override
    public KeyContext<K, ?> outer() {
      return context;
    }
  }
}
