package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.beam.sdk.values.KV;

/** Answers each event with its key's aggregates over several ranges of one shared history. */
record TrailingRanges<K, V, A, O>(
    List<Long> ranges,
    boolean excludesCurrent,
    Emission emission,
    Aggregator<V, A, O> aggregator,
    boolean needsOrder)
    implements Operation<K, V, KV<V, List<O>>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, KV<V, List<O>>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return ranges.stream().map(Times::format).collect(Collectors.joining(", ", "trailing [", "]"))
        + (excludesCurrent ? ", excluding the current instant" : "")
        + emission.describe();
  }

  @Override
  public long lateness() {
    return emission.lateness();
  }

  @Override
  public boolean takesOnArrival() {
    return emission.immediate();
  }

  private static final class Machine<V, A, O> implements KeyMachine<V> {
    private final TrailingRanges<?, V, A, O> operation;
    private final KeyContext<?, KV<V, List<O>>> context;
    private final History<V, A, O> history;
    private final long[] ranges;

    /** How long after its time an event can be in a range that is still to be asked for. */
    private final long retention;

    /** The current instant's events. They are answered before any commit, so are never stored. */
    private final List<Event<V>> unanswered = new ArrayList<>(1);

    private long newest = Long.MIN_VALUE;
    private long nextSweep = NEVER;

    Machine(TrailingRanges<?, V, A, O> operation, KeyContext<?, KV<V, List<O>>> context) {
      this.operation = operation;
      this.context = context;
      history = new History<>(operation.aggregator(), context.pages());
      ranges = operation.ranges().stream().mapToLong(Long::longValue).toArray();
      retention = Collections.max(operation.ranges()) + operation.lateness() + 1;
    }

    @Override
    public void onEvent(Event<V> event) {
      history.add(event.time(), event.time(), event, Aggregator.NO_MARK);
      newest = Math.max(newest, event.time());
      if (nextSweep == NEVER) {
        nextSweep = event.time() + retention;
      }
      if (operation.emission().immediate()) {
        emit(event, answerAt(event.time()));
      } else {
        unanswered.add(event);
      }
    }

    @Override
    public long wakeTime() {
      return unanswered.isEmpty() ? nextSweep : newest + 1;
    }

    @Override
    public void onWake() {
      if (unanswered.isEmpty()) {
        sweep();
        return;
      }
      List<O> answer = answerAt(newest);
      for (Event<V> event : unanswered) {
        emit(event, answer);
      }
      unanswered.clear();
    }

    /** Frees what has expired. Coming a sixteenth late lets one sweep free many events. */
    private void sweep() {
      history.forgetBefore(context.watermark() - retention + 1);
      long oldest = history.firstFrom(Long.MIN_VALUE);
      if (oldest == History.NONE) {
        history.clear();
        nextSweep = NEVER;
      } else {
        nextSweep = Math.min(oldest + retention / 16, newest) + retention;
      }
    }

    private List<O> answerAt(long time) {
      long to = operation.excludesCurrent() ? time : time + 1;
      List<O> answer = new ArrayList<>(ranges.length);
      for (int i = 0; i < ranges.length; i++) {
        answer.add(history.slide(i, time - ranges[i], to).value());
      }
      return answer;
    }

    private void emit(Event<V> event, List<O> answer) {
      context.emitFinal(KV.of(event.value(), answer), event.time(), event.position());
    }

    @Override
    public void write(ByteSink out) {
      history.write(out);
      out.writeLong(newest);
      Times.write(nextSweep, out);
    }

    @Override
    public void read(ByteSource in) {
      history.read(in);
      newest = in.readLong();
      nextSweep = Times.read(in);
    }
  }
}
