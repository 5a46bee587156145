package dev.mullion.cluster.campaign;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * One fault of a campaign.
 *
 * @param duringRecovery whether it strikes before the job is over the fault before
 * @param seed decides its victim, its moment and its length
 */
record Fault(Kind kind, boolean duringRecovery, long seed) {
  enum Kind {
    KILL_TASK_MANAGER,
    PAUSE_TASK_MANAGER,
    KILL_JOB_MANAGER,
    RESTART_BROKER,
    RESTART_DATABASE,
    HANG_SINK,
    RESCALE,
    JOB_OUTAGE,
    BROKER_OUTAGE
  }

  /** These outlast a transaction's timeout, so they are few. */
  private static final List<Kind> OUTAGES = List.of(Kind.JOB_OUTAGE, Kind.BROKER_OUTAGE);

  private static final List<Kind> QUICK =
      List.of(Kind.values()).stream().filter(kind -> !OUTAGES.contains(kind)).toList();

  private static final int FAULTS_FOR_AN_OUTAGE = 50;

  /** Deals the quick kinds evenly. A campaign with room for more than those has outages too. */
  static List<Fault> schedule(long seed, int count) {
    Random random = new Random(seed);
    List<Kind> quick = new ArrayList<>(QUICK);
    Collections.shuffle(quick, random);
    int outages = count > QUICK.size() ? (count - 1) / FAULTS_FOR_AN_OUTAGE + 1 : 0;
    List<Kind> kinds = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      kinds.add(i < outages ? OUTAGES.get(i % OUTAGES.size()) : quick.get(i % quick.size()));
    }
    Collections.shuffle(kinds, random);

    // A job that is recovering cannot take a savepoint.
    List<Integer> mayOverlap =
        new ArrayList<>(
            IntStream.range(1, count).filter(i -> kinds.get(i) != Kind.RESCALE).boxed().toList());
    Collections.shuffle(mayOverlap, random);
    List<Integer> overlapping = mayOverlap.subList(0, count / 4);
    return IntStream.range(0, count)
        .mapToObj(i -> new Fault(kinds.get(i), overlapping.contains(i), random.nextLong()))
        .toList();
  }
}
