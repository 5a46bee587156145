package dev.mullion.advise;

import dev.mullion.row.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the busiest keys in bounded memory. Counts are exact up to {@link #MAX_KEYS} keys; with
 * more (Misra and Gries's method) each may be too low by one event in that many.
 */
final class KeyCounts {
  static final int MAX_KEYS = 100_000;

  private static final double HOT_SHARE = 0.1;
  private static final double HOT_FACTOR = 3;

  private final Map<Key, Long> counts = new HashMap<>();
  private long total;
  private boolean overflowed;

  void add(Key key) {
    total++;
    counts.merge(key, 1L, Long::sum);
    if (counts.size() > MAX_KEYS) {
      overflowed = true;
      counts.replaceAll((same, count) -> count - 1);
      counts.values().removeIf(count -> count == 0);
    }
  }

  long total() {
    return total;
  }

  /** The number of keys or, if {@link #overflowed}, a number that it exceeds. */
  int distinct() {
    return overflowed ? MAX_KEYS : counts.size();
  }

  boolean overflowed() {
    return overflowed;
  }

  List<Map.Entry<Key, Long>> busiest(int limit) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<Key, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
        .limit(limit)
        .toList();
  }

  /** Whether a key with this count has a large share, and far more than the other keys' mean. */
  boolean isHot(long count) {
    return distinct() > 1
        && count >= HOT_SHARE * (double) total
        && count >= HOT_FACTOR * (double) (total - count) / (distinct() - 1);
  }
}
