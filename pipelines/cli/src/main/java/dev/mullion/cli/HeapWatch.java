package dev.mullion.cli;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells when the heap has run out. An {@link OutOfMemoryError} does not: any thread may swallow it,
 * and collections that each free a little can put it off for hours. For one thread.
 */
final class HeapWatch {
  private static final double FULL = 0.9;
  private static final double MOST_TIME_COLLECTING = 0.9;
  private static final long SHORTEST_SPELL_MILLIS = 5_000;

  /** One collection of a large heap is long, and proves nothing. */
  private static final int FEWEST_COLLECTIONS = 5;

  private static final int CANARY_BYTES = 1 << 18;

  /** Those that stop the program; the others count the time in which they run beside it. */
  private final List<GarbageCollectorMXBean> collectors =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(
              bean -> !bean.getName().contains("Cycles") && !bean.getName().contains("Concurrent"))
          .toList();

  /** Only the old generation, or a heap without generations, has such a threshold. */
  private final List<MemoryPoolMXBean> tenured =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();

  /** The JVM clears every soft reference before it gives up, and seldom one that is in use. */
  private SoftReference<byte[]> canary = new SoftReference<>(new byte[CANARY_BYTES]);

  private Totals spellStart = totals();

  private record Totals(long millis, long collections, long collectingMillis) {}

  /** Call it often. It may itself throw {@link OutOfMemoryError}, which means yes. */
  boolean isExhausted() {
    if (canary.get() == null) {
      if (isFull()) {
        return true;
      }
      canary = new SoftReference<>(new byte[CANARY_BYTES]);
    }
    Totals now = totals();
    long millis = now.millis - spellStart.millis;
    if (millis < SHORTEST_SPELL_MILLIS) {
      return false;
    }
    if (now.collectingMillis - spellStart.collectingMillis < MOST_TIME_COLLECTING * millis
        || !isFull()) {
      spellStart = now;
    }
    return now.collections - spellStart.collections >= FEWEST_COLLECTIONS;
  }

  private boolean isFull() {
    for (MemoryPoolMXBean pool : tenured) {
      MemoryUsage usage = pool.getUsage();
      if (usage.getUsed() > FULL * usage.getMax()) {
        return true;
      }
    }
    return false;
  }

  private Totals totals() {
    long collections = 0;
    long collectingMillis = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      collections += collector.getCollectionCount();
      collectingMillis += collector.getCollectionTime();
    }
    return new Totals(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime()), collections, collectingMillis);
  }
}
