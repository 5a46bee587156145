package dev.mullion.source.generate;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Synthetic orders. Each depends only on the settings and its index, so that workers can make them
 * in any order, and again after a crash.
 *
 * @param rate orders per second of event time
 * @param users how many users there are
 * @param disorderMillis how much older an order may be than its place in the stream
 */
public record Orders(long seed, double rate, int users, long disorderMillis, long startMillis)
    implements Serializable {
  public static final String TIME_FIELD = "ts";
  public static final Layout LAYOUT =
      Layout.of(TIME_FIELD, "order_id", "user", "region", "amount", "status");

  private static final List<String> REGIONS = List.of("north", "east", "south", "west");
  private static final int FAILURES_ONE_IN = 20;
  private static final int MOST_CENTS = 20_000;

  /** When the {@code index}-th order, from 0, takes its place in the stream. */
  long dueMillis(long index) {
    return startMillis + (long) ((double) index * 1_000 / rate);
  }

  /** Tells these orders from those of any other settings. Users' tables hold it. */
  long hash() {
    return Hashing.xxh3_64()
        .hashStream()
        .putLong(seed)
        .putDouble(rate)
        .putInt(users)
        .putLong(disorderMillis)
        .putLong(startMillis)
        .getAsLong();
  }

  public Accepted order(long index) {
    // Neighbouring seeds must not give the same orders shifted by one.
    SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + index);
    long time = dueMillis(index) - random.nextLong(disorderMillis + 1);
    int user = random.nextInt(users);
    return new Accepted(
        Row.of(
            LAYOUT,
            Instant.ofEpochMilli(time),
            BigDecimal.valueOf(index + 1),
            "user-" + (user + 1L),
            REGIONS.get(user % REGIONS.size()),
            BigDecimal.valueOf(random.nextInt(MOST_CENTS) + 1L, 2),
            random.nextInt(FAILURES_ONE_IN) == 0 ? "failed" : "paid"),
        time);
  }
}
