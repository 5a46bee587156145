package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.annotations.Internal;

/**
 * The state and logic of one operation for one key, in plain Java.
 *
 * <p>The engine plays it a watermark that rises one step at a time: an event at t comes when the
 * watermark is t, after the wake-ups for t, however far the real watermark jumped. So what a
 * machine emits depends on its events and not on timing.
 */
@Internal
public interface KeyMachine<V> {
  /** The wake time of a machine that has nothing left, which the engine then deletes. */
  long NEVER = Long.MAX_VALUE;

  /** The watermark when the input ends. A machine woken then must finish. */
  long END = Long.MAX_VALUE - 1;

  void onEvent(Event<V> event);

  /**
   * Takes a partial aggregate made by the operation's {@link Slicing}, of the slice that holds a
   * time.
   */
  default void onPartial(long time, ByteSource partial) {
    throw new IllegalStateException("this operation does not combine before the shuffle");
  }

  /**
   * The watermark at which to call {@link #onWake}; asked after every call. At a commit it must
   * follow from what {@link #write} writes.
   */
  long wakeTime();

  void onWake();

  /** The wall-clock time at which to call {@link #onAlarm}; asked after every call. */
  default long alarmTime() {
    return NEVER;
  }

  default void onAlarm() {}

  /** Writes the key's cell. Savepoints hold this, so a change needs a new format version. */
  void write(ByteSink out);

  /** Fills a new machine from what {@link #write} wrote. */
  void read(ByteSource in);
}
