package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.Arrays;

/**
 * A few keyed events that wait to be written together. Between two elements Beam allocates and
 * passes memory barriers, which would make each write wait for its own cache misses.
 *
 * <p>It holds columns, so that the JIT can do without an {@link Event} that nobody keeps.
 */
@SuppressWarnings("unchecked") // Java has no generic arrays.
final class EventBuffer<K, V> {
  static final int CAPACITY = 256;

  private final Object[] keys = new Object[CAPACITY];
  private final Object[] values = new Object[CAPACITY];
  private final long[] times = new long[CAPACITY];
  private final Position[] positions = new Position[CAPACITY];
  private final long[] watermarks = new long[CAPACITY];
  private int size;

  void add(K key, V value, long time, Position position, long watermark) {
    keys[size] = key;
    values[size] = value;
    times[size] = time;
    positions[size] = position;
    watermarks[size++] = watermark;
  }

  int size() {
    return size;
  }

  K key(int index) {
    return (K) keys[index];
  }

  long time(int index) {
    return times[index];
  }

  Event<V> event(int index) {
    return new Event<>((V) values[index], times[index], positions[index], watermarks[index]);
  }

  void clear() {
    Arrays.fill(keys, 0, size, null);
    Arrays.fill(values, 0, size, null);
    size = 0;
  }
}
