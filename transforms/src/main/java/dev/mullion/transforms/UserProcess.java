package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.state.TimeDomain;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's {@link KeyedFn}. Its timers are entries in the key's own state, which is why they
 * can be cancelled on a runner whose timers cannot.
 *
 * @param ttl the silence after which a key's state and timers are dropped, or null for never
 */
record UserProcess<K, V, S, O>(
    KeyedFn<K, V, S, O> fn, Coder<S> stateCoder, @Nullable Long ttl, Emission emission)
    implements Operation<K, V, O> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, O> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return "keyed process" + emission.describe();
  }

  @Override
  public long lateness() {
    return emission.lateness();
  }

  @Override
  public boolean takesOnArrival() {
    return emission.immediate();
  }

  private static final class Machine<K, V, S, O>
      implements KeyMachine<V>, KeyedFn.Context<K, S, O> {
    private final UserProcess<K, V, S, O> process;
    private final KeyContext<K, O> context;
    private final NamedTimers eventTimers = new NamedTimers();
    private final NamedTimers wallClockTimers = new NamedTimers();
    private @Nullable S state;
    private long newest = Event.MIN_TIME;

    // Of the event or timer that is being handled.
    private long time;
    private Position position = Position.NONE;
    private long outputs;

    Machine(UserProcess<K, V, S, O> process, KeyContext<K, O> context) {
      this.process = process;
      this.context = context;
    }

    @Override
    public void onEvent(Event<V> event) {
      Long ttl = process.ttl();
      if (ttl != null && event.time() - newest >= ttl) {
        forget();
      }
      newest = Math.max(newest, event.time());
      begin(event.time(), event.position());
      process.fn().onEvent(event.value(), this);
    }

    @Override
    public long wakeTime() {
      if (state == null && eventTimers.isEmpty() && wallClockTimers.isEmpty()) {
        return NEVER;
      }
      return Math.min(timerWake(), expiry());
    }

    /** A timer at t fires once the watermark is past t, so after the events at t. */
    private long timerWake() {
      return eventTimers.isEmpty() ? NEVER : eventTimers.earliest() + 1;
    }

    private long expiry() {
      Long ttl = process.ttl();
      // One more, so that a timer set for the very end of the TTL still fires.
      return ttl == null ? END : newest + ttl + process.lateness() + 1;
    }

    @Override
    public void onWake() {
      if (timerWake() > expiry()) {
        forget();
        return;
      }
      begin(Math.max(eventTimers.earliest(), context.watermark() - 1), context.keyPosition());
      process.fn().onTimer(eventTimers.removeEarliest(), TimeDomain.EVENT_TIME, this);
    }

    @Override
    public long alarmTime() {
      return wallClockTimers.isEmpty() ? NEVER : wallClockTimers.earliest();
    }

    @Override
    public void onAlarm() {
      begin(Math.max(newest, context.watermark()), context.keyPosition());
      process.fn().onTimer(wallClockTimers.removeEarliest(), TimeDomain.PROCESSING_TIME, this);
    }

    private void begin(long newTime, Position newPosition) {
      time = newTime;
      position = newPosition;
      outputs = 0;
    }

    private void forget() {
      state = null;
      eventTimers.clear();
      wallClockTimers.clear();
    }

    @Override
    public K key() {
      return context.key();
    }

    @Override
    public Instant timestamp() {
      return Instant.ofEpochMilli(time);
    }

    @Override
    public Instant processingTime() {
      return Instant.ofEpochMilli(context.wallClock());
    }

    @Override
    public @Nullable S state() {
      return state;
    }

    @Override
    public void setState(@Nullable S newState) {
      state = newState;
    }

    @Override
    public void setEventTimer(String name, Instant at) {
      cancelTimer(name);
      eventTimers.set(name, Times.clamp(at.getMillis()));
    }

    @Override
    public void setProcessingTimer(String name, Instant at) {
      cancelTimer(name);
      wallClockTimers.set(name, Times.clamp(at.getMillis()));
    }

    @Override
    public void cancelTimer(String name) {
      eventTimers.cancel(name);
      wallClockTimers.cancel(name);
    }

    @Override
    public void output(O value) {
      context.emitFinal(value, time, position.then(outputs++));
    }

    @Override
    public void write(ByteSink out) {
      out.writeNullable(state, value -> out.write(process.stateCoder(), value));
      out.writeLong(newest);
      eventTimers.write(out);
      wallClockTimers.write(out);
    }

    @Override
    public void read(ByteSource in) {
      state = in.readNullable(() -> in.read(process.stateCoder()));
      newest = in.readLong();
      eventTimers.read(in);
      wallClockTimers.read(in);
    }
  }
}
