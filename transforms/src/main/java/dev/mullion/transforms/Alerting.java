package dev.mullion.transforms;

import dev.mullion.transforms.Alert.Notice;
import dev.mullion.transforms.Alert.Status;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reports when a condition has held of a key's events for long enough, and when it stops.
 *
 * @param resolveAfter the silence that ends a run, or null if none does
 */
record Alerting<K, V>(
    SerializableFunction<V, Boolean> condition,
    long holdFor,
    @Nullable Long resolveAfter,
    Coder<Event<V>> eventCoder)
    implements Operation<K, V, Notice<V>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, Notice<V>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return "alert for "
        + Times.format(holdFor)
        + (resolveAfter == null ? "" : ", resolved after " + Times.format(resolveAfter));
  }

  private static final class Machine<V> implements KeyMachine<V> {
    private final Alerting<?, V> alert;
    private final KeyContext<?, Notice<V>> context;
    private long since = NEVER;
    private long lastSeen;
    private boolean firing;

    /** Kept only if a silence would have to report it. */
    private @Nullable Event<V> last;

    Machine(Alerting<?, V> alert, KeyContext<?, Notice<V>> context) {
      this.alert = alert;
      this.context = context;
    }

    @Override
    public void onEvent(Event<V> event) {
      if (!alert.condition().apply(event.value())) {
        if (firing) {
          emit(Status.RESOLVED, event);
        }
        forget();
        return;
      }
      since = Math.min(since, event.time());
      lastSeen = event.time();
      if (!firing && lastSeen - since >= alert.holdFor()) {
        firing = true;
        emit(Status.FIRING, event);
      }
      last = firing && alert.resolveAfter() != null ? event : null;
    }

    @Override
    public long wakeTime() {
      if (since == NEVER) {
        return NEVER;
      }
      Long resolveAfter = alert.resolveAfter();
      return resolveAfter == null ? END : lastSeen + resolveAfter;
    }

    @Override
    public void onWake() {
      if (last != null) {
        // The last event may be the one that fired, so its position alone would not be unique.
        emit(
            Status.RESOLVED,
            Event.live(last.value(), wakeTime(), last.position().withNanos(0).then(0)));
      }
      forget();
    }

    private void emit(Status status, Event<V> event) {
      context.emitFinal(
          new Notice<>(status, Instant.ofEpochMilli(since), event.value()),
          event.time(),
          event.position());
    }

    private void forget() {
      since = NEVER;
      firing = false;
      last = null;
    }

    @Override
    public void write(ByteSink out) {
      out.writeLong(since);
      out.writeLong(lastSeen - since);
      out.writeBoolean(firing);
      out.writeNullable(last, event -> out.write(alert.eventCoder(), event));
    }

    @Override
    public void read(ByteSource in) {
      since = in.readLong();
      lastSeen = since + in.readLong();
      firing = in.readBoolean();
      last = in.readNullable(() -> in.read(alert.eventCoder()));
    }
  }
}
