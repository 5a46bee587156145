package dev.mullion.time;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Seeded streams of good events, never more than the lag out of order, and bad clocks among them.
 */
final class BadClocks {
  static final Disorder DISORDER = new Disorder(5_000, 60_000);
  static final long START = 1_704_067_200_000L;
  static final long YEAR = 365 * 86_400_000L;

  record Reading(long time, boolean isGood) {}

  private BadClocks() {}

  /** Runs of up to 1,000 bad clocks, perhaps at the start, with real pauses, and a good ending. */
  static List<Reading> stream(long seed) {
    Random random = new Random(seed);
    List<Reading> readings = new ArrayList<>();
    long time = START;
    for (int run = 0; run < 6; run++) {
      int bad = List.of(0, 1, 2, 9, 10, 11, 500, 999, 1_000).get(random.nextInt(9));
      long ahead = List.of(3_600_000L, 86_400_000L, YEAR).get(random.nextInt(3));
      boolean scattered = random.nextInt(4) == 0;
      for (int i = 0; i < bad; i++) {
        long error = ahead + (scattered ? random.nextLong(YEAR) : 0);
        readings.add(new Reading(time + i * 100L + error, false));
      }
      int good = run == 0 ? 20 : run == 5 ? 2_500 : List.of(1, 3, 50, 1_500).get(random.nextInt(4));
      for (int i = 0; i < good; i++) {
        time += good > 1_000 && i == 100 ? 8 * 3_600_000 : random.nextInt(200);
        readings.add(new Reading(time - random.nextInt(5_000), true));
      }
    }
    return readings;
  }

  static long highestGood(List<Reading> readings) {
    return readings.stream().filter(Reading::isGood).mapToLong(Reading::time).max().orElseThrow();
  }
}
