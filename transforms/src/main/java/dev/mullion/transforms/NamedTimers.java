package dev.mullion.transforms;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.apache.beam.sdk.coders.StringUtf8Coder;

/** One key's timers in one time domain, ordered by time and then by name. */
final class NamedTimers {
  private record Timer(long time, String name) {}

  private static final Comparator<Timer> ORDER =
      Comparator.comparingLong(Timer::time).thenComparing(Timer::name);

  private final Map<String, Timer> byName = new HashMap<>();
  private final TreeSet<Timer> byTime = new TreeSet<>(ORDER);

  boolean isEmpty() {
    return byTime.isEmpty();
  }

  /** Sets a timer whose name is not in use. */
  void set(String name, long time) {
    Timer timer = new Timer(time, name);
    byName.put(name, timer);
    byTime.add(timer);
  }

  void cancel(String name) {
    Timer timer = byName.remove(name);
    if (timer != null) {
      byTime.remove(timer);
    }
  }

  long earliest() {
    return byTime.first().time();
  }

  /** Returns its name. */
  String removeEarliest() {
    String name = requireNonNull(byTime.pollFirst()).name();
    byName.remove(name);
    return name;
  }

  void clear() {
    byName.clear();
    byTime.clear();
  }

  void write(ByteSink out) {
    out.writeLong(byTime.size());
    for (Timer timer : byTime) {
      out.write(StringUtf8Coder.of(), timer.name());
      out.writeLong(timer.time());
    }
  }

  void read(ByteSource in) {
    for (int left = in.readInt(); left > 0; left--) {
      set(in.read(StringUtf8Coder.of()), in.readLong());
    }
  }
}
