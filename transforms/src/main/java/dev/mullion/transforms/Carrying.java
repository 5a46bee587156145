package dev.mullion.transforms;

import dev.mullion.transforms.engine.InnerContext;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Slicing;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** Runs {@code windows} as they are, but passes each result through a {@link Carry}. */
record Carrying<K, V, O>(
    Operation<K, V, WindowResult<O>> windows, Carry<O> carry, Coder<WindowResult<O>> coder)
    implements Operation<K, V, WindowResult<O>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, WindowResult<O>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return windows.describe() + ", with a carry";
  }

  @Override
  public long lateness() {
    return windows.lateness();
  }

  @Override
  public Verdict judge(long time, long watermark) {
    return windows.judge(time, watermark);
  }

  @Override
  public boolean takesOnArrival() {
    return windows.takesOnArrival();
  }

  @Override
  public boolean needsOrder() {
    return windows.needsOrder();
  }

  @Override
  public boolean revises() {
    return windows.revises();
  }

  @Override
  public long outputDelay() {
    return windows.outputDelay();
  }

  @Override
  public boolean prefersLongMoves() {
    return windows.prefersLongMoves();
  }

  @Override
  public @Nullable Slicing<V, ?> slicing() {
    return windows.slicing();
  }

  private static final class Machine<K, V, O>
      implements KeyMachine<V>, InnerContext<K, WindowResult<O>> {
    private final Carrying<K, V, O> operation;
    private final KeyContext<K, WindowResult<O>> context;
    private final KeyMachine<V> inner;

    // Two, since early panes come by the wall clock, on which no final result may depend.
    private @Nullable WindowResult<O> keptOfFinal;
    private @Nullable WindowResult<O> keptOfPane;

    Machine(Carrying<K, V, O> operation, KeyContext<K, WindowResult<O>> context) {
      this.operation = operation;
      this.context = context;
      inner = operation.windows().newMachine(this);
    }

    @Override
    public void emitFinal(WindowResult<O> result, long time, Position position) {
      WindowResult<O> carried = carried(result, keptOfFinal);
      keptOfFinal = kept(carried);
      context.emitFinal(carried, time, position);
    }

    @Override
    public void emitPane(WindowResult<O> pane, long time, Position position) {
      WindowResult<O> carried = carried(pane, keptOfPane);
      keptOfPane = kept(carried);
      context.emitPane(carried, time, position);
    }

    private WindowResult<O> carried(WindowResult<O> result, @Nullable WindowResult<O> kept) {
      return kept == null
          ? result
          : result.withValue(operation.carry().apply(result.value(), kept.value()));
    }

    private WindowResult<O> kept(WindowResult<O> emitted) {
      return emitted.withValue(operation.carry().keep(emitted.value()));
    }

    @Override
    public void write(ByteSink out) {
      inner.write(out);
      out.writeNullable(keptOfFinal, kept -> out.write(operation.coder(), kept));
      out.writeNullable(keptOfPane, kept -> out.write(operation.coder(), kept));
    }

    @Override
    public void read(ByteSource in) {
      inner.read(in);
      keptOfFinal = in.readNullable(() -> in.read(operation.coder()));
      keptOfPane = in.readNullable(() -> in.read(operation.coder()));
    }

    @Override
    public void onEvent(Event<V> event) {
      inner.onEvent(event);
    }

    @Override
    public void onPartial(long time, ByteSource partial) {
      inner.onPartial(time, partial);
    }

    @Override
    public long wakeTime() {
      return inner.wakeTime();
    }

    @Override
    public void onWake() {
      inner.onWake();
    }

    @Override
    public long alarmTime() {
      return inner.alarmTime();
    }

    @Override
    public void onAlarm() {
      inner.onAlarm();
    }

    @Override
    public KeyContext<K, ?> outer() {
      return context;
    }
  }
}
