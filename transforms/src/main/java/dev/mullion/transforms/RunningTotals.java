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
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Answers each event with its key's aggregate so far.
 *
 * @param ttl the silence after which a key starts afresh, or null for never
 */
record RunningTotals<K, V, A, O>(
    @Nullable Long ttl, Emission emission, Aggregator<V, A, O> aggregator)
    implements Operation<K, V, KV<V, O>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, KV<V, O>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return "running, ttl " + (ttl == null ? "never" : Times.format(ttl)) + emission.describe();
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
    private final RunningTotals<?, V, A, O> operation;
    private final KeyContext<?, KV<V, O>> context;
    private final History<V, A, O> history;
    private long counted;
    private long newest;

    Machine(RunningTotals<?, V, A, O> operation, KeyContext<?, KV<V, O>> context) {
      this.operation = operation;
      this.context = context;
      history = new History<>(operation.aggregator(), context.pages());
    }

    @Override
    public void onEvent(Event<V> event) {
      Long ttl = operation.ttl();
      if (ttl != null && event.time() - newest >= ttl) {
        onWake();
      }
      newest = counted == 0 ? event.time() : Math.max(newest, event.time());
      history.add(0, counted++, event, Aggregator.NO_MARK);
      O total = history.slide(0, 0, counted).value();
      context.emitFinal(KV.of(event.value(), total), event.time(), event.position());
    }

    @Override
    public long wakeTime() {
      if (counted == 0) {
        return NEVER;
      }
      Long ttl = operation.ttl();
      return ttl == null ? END : newest + ttl + operation.lateness();
    }

    @Override
    public void onWake() {
      history.clear();
      counted = 0;
    }

    @Override
    public void write(ByteSink out) {
      history.write(out);
      out.writeLong(counted);
      out.writeLong(newest);
    }

    @Override
    public void read(ByteSource in) {
      history.read(in);
      counted = in.readLong();
      newest = in.readLong();
    }
  }
}
