package dev.mullion.cluster.campaign;

import dev.mullion.cluster.audit.Input;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The seeded stream of events: mostly on time, some at the edge of lateness, a few bad. */
final class Orders {
  static final int PARTITIONS = 4;

  /** Between two events, in event time. */
  static final Duration PACE = Duration.ofMillis(40);

  /** So many come before the first straggler, which a step without a watermark would take. */
  static final int ORDERLY = 250;

  private static final Instant START = Instant.parse("2024-03-01T09:00:00Z");
  private static final int USERS = 15;
  private static final List<String> KINDS = List.of("order", "order", "payment", "payment", "view");

  private final Random random;
  private long count;

  record Order(int partition, String value) {}

  Orders(long seed) {
    random = new Random(seed);
  }

  Order next() {
    long id = count++;
    int till = random.nextInt(2 * PARTITIONS);
    int chance = id < ORDERLY ? Integer.MAX_VALUE : random.nextInt(1_000);
    String time = chance < 4 ? "soon" : now().minusMillis(delay(chance)).toString();
    // The price is text, so that a table's column takes a bad one from the steps that pass it on.
    String value =
        """
        {"id":%d,"ts":"%s","kind":"%s","user":"u%02d","till":"t%d","amount":%d,"price":"%s"}\
        """
            .formatted(
                id,
                time,
                KINDS.get(random.nextInt(KINDS.size())),
                random.nextInt(USERS),
                till,
                random.nextInt(100),
                chance >= 4 && chance < 8 ? "much" : String.valueOf(random.nextInt(1_000)));
    return new Order(
        till % PARTITIONS, chance >= 8 && chance < 12 ? value.substring(0, 30) : value);
  }

  /** Moves every partition past all windows and timeouts, by less than {@code max_jump}. */
  List<Order> end() {
    String value = "{\"ts\":\"%s\",\"kind\":\"%s\"}".formatted(now().plusSeconds(45), Input.END);
    return IntStream.range(0, PARTITIONS).mapToObj(each -> new Order(each, value)).toList();
  }

  private Instant now() {
    return START.plus(PACE.multipliedBy(count));
  }

  /** In milliseconds. A bad record is on time, so that it has only one place to go. */
  private long delay(int chance) {
    if (chance < 12 || chance >= 400) {
      return 0;
    }
    if (chance < 16) {
      return Input.HOPELESS.plusMinutes(1).toMillis();
    }
    long lag = Input.LAG.toMillis();
    // Stragglers that are late in a running job are mostly on time in the backlog after a crash.
    return chance < 76 ? lag + 10 * random.nextLong(300) : 10 * random.nextLong(lag / 10 + 1);
  }
}
