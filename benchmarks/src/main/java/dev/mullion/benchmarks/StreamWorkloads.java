package dev.mullion.benchmarks;

import static dev.mullion.benchmarks.harness.Backend.HEAP;
import static dev.mullion.benchmarks.harness.Backend.ROCKSDB;
import static dev.mullion.benchmarks.harness.Goal.atLeast;
import static dev.mullion.benchmarks.harness.Goal.atMost;
import static dev.mullion.benchmarks.stream.Events.Shape.HOT_KEY;
import static dev.mullion.benchmarks.stream.Events.Shape.IN_ORDER;
import static dev.mullion.benchmarks.stream.Events.Shape.SHUFFLED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.stream.CountedContender;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.StreamContender;
import dev.mullion.benchmarks.stream.Summation;
import dev.mullion.benchmarks.stream.mullion.BatchedEngine;
import dev.mullion.benchmarks.stream.mullion.MullionEngine;
import dev.mullion.benchmarks.stream.mullion.SmallCacheContender;
import dev.mullion.benchmarks.stream.peers.DataStreamEngine;
import dev.mullion.benchmarks.stream.peers.SqlEngine;
import dev.mullion.benchmarks.stream.peers.StockBeamEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The workloads that measure steady throughput on a generated stream. */
final class StreamWorkloads {
  static final String OVERLAP = "overlap";
  static final Events THOUSAND_KEYS = new Events(1_000, 1_000, SHUFFLED);
  static final Summation.Sliding FIXED = new Summation.Sliding(ofMinutes(1), ofMinutes(1));
  static final Summation.Sliding SLIDING = new Summation.Sliding(ofHours(1), ofMinutes(1));

  private static final String UNIT = "events/s";
  private static final Summation ONE_RANGE = new Summation.Trailing(List.of(ofDays(3)));
  private static final Summation THREE_RANGES =
      new Summation.Trailing(List.of(ofHours(1), ofDays(1), ofDays(3)));

  private static final Goal MEMORY = Goal.memoryAtMost(1.25, "mullion", "datastream");
  private static final Events MILLION_KEYS = new Events(1_000_000, 20, SHUFFLED);

  private static final Engine MULLION = new MullionEngine();
  private static final Engine DATASTREAM = new DataStreamEngine();
  private static final Engine SQL = new SqlEngine();
  private static final Engine BEAM = new StockBeamEngine();

  private StreamWorkloads() {}

  static List<Workload> all() {
    // With even times and an odd gap no event falls on a session's end, where the engines differ.
    var sessions = new Summation.Sessions(ofMinutes(8).plusMillis(1));
    var visitors = new Events(100_000, 2_000, SHUFFLED);
    return List.of(
        duelBothWays("fixed", "fixed 1m, 1,000 keys", FIXED, THOUSAND_KEYS, 1),
        duel("many-keys", "fixed 1m, 1M keys", FIXED, MILLION_KEYS, 1),
        sameEvents("many-keys-memory", "fixed 1m, 1M keys", new Question(FIXED, MILLION_KEYS), 27),
        duelBothWays(
            "hot-key",
            "fixed 1m, half of all events on one key",
            FIXED,
            new Events(1_000, 1_000, HOT_KEY),
            1.5),
        sliding("sliding", HEAP),
        overlap(),
        duel("sessions", "sessions, 100,000 keys", sessions, visitors, 1),
        sameEvents(
            "sessions-memory", "sessions, 100,000 keys", new Question(sessions, visitors), 15),
        duel(
            "count",
            "count, 1,000 every 10",
            new Summation.Count(1_000, 10),
            new Events(1_000, 1_000, IN_ORDER),
            1),
        trailing("trailing", 10_000, 100, HEAP),
        trailing("trailing-deep", 20, 50_000, HEAP),
        trailingDepth("trailing-depth", HEAP),
        sliding("sliding-rocksdb", ROCKSDB),
        trailing("trailing-rocksdb", 10_000, 100, ROCKSDB),
        trailingDepth("trailing-depth-rocksdb", ROCKSDB),
        beyondTheCache("many-keys-rocksdb", "fixed 1m, 1M keys", FIXED, MILLION_KEYS),
        beyondTheCache(
            "sessions-rocksdb",
            "sessions, 1M keys",
            sessions,
            new Events(1_000_000, 400, SHUFFLED)));
  }

  /** The events are about as many as the peer takes in a run that is bounded by time. */
  private static Workload sameEvents(
      String name, String description, Question question, int millions) {
    long events = millions * 1_000_000L;
    return new Workload(
        name,
        description + ", on " + millions + "M events",
        "s",
        List.of(
            new CountedContender("mullion", MULLION, question, events),
            new CountedContender("datastream", DATASTREAM, question, events)),
        List.of(MEMORY));
  }

  private static Workload beyondTheCache(
      String name, String description, Summation operation, Events events) {
    var question = new Question(operation, events);
    return new Workload(
        name,
        description + ", with state at least five times the cache",
        UNIT,
        List.of(
            new SmallCacheContender("mullion", question),
            new StreamContender("datastream", DATASTREAM, question, ROCKSDB)),
        List.of(atLeast(2, "mullion", "datastream"), MEMORY));
  }

  private static Workload duel(
      String name, String description, Summation operation, Events events, double ratio) {
    var question = new Question(operation, events);
    return new Workload(
        name,
        description,
        UNIT,
        List.of(
            new StreamContender("mullion", MULLION, question, HEAP),
            new StreamContender("datastream", DATASTREAM, question, HEAP)),
        List.of(atLeast(ratio, "mullion", "datastream"), MEMORY));
  }

  /** Where a Beam element for each event costs as much as all the peer's work, also without one. */
  private static Workload duelBothWays(
      String name, String description, Summation operation, Events events, double ratio) {
    Workload duel = duel(name, description, operation, events, ratio);
    List<Contender> contenders = new ArrayList<>(duel.contenders());
    contenders.add(
        new StreamContender(
            "mullion-batched", new BatchedEngine(), new Question(operation, events), HEAP));
    List<Goal> targets = new ArrayList<>(duel.targets());
    targets.add(atLeast(ratio, "mullion-batched", "datastream"));
    return new Workload(name, description, UNIT, contenders, targets);
  }

  private static Workload sliding(String name, Backend backend) {
    var question = new Question(SLIDING, THOUSAND_KEYS);
    return new Workload(
        name,
        "sliding 1h every 1m, 1,000 keys",
        UNIT,
        List.of(
            new StreamContender("mullion", MULLION, question, backend),
            new StreamContender("datastream", DATASTREAM, question, backend),
            new StreamContender("sql", SQL, question, backend),
            new StreamContender("beam", BEAM, question, backend)),
        List.of(
            atLeast(1, "mullion", "datastream"),
            atLeast(1, "mullion", "sql"),
            atLeast(200, "mullion", "beam")));
  }

  /** Only the windows' length varies, so each contender gives one result per key and minute. */
  private static Workload overlap() {
    // As many events per key and minute as in `sliding`, on few enough keys to fill a day quickly.
    var events = new Events(100, 10_000, SHUFFLED);
    List<Contender> contenders = new ArrayList<>();
    for (int overlap : new int[] {1, 60, 1_440}) {
      var question = new Question(new Summation.Sliding(ofMinutes(overlap), ofMinutes(1)), events);
      contenders.add(new StreamContender("mullion-" + overlap, MULLION, question, HEAP));
      contenders.add(new StreamContender("datastream-" + overlap, DATASTREAM, question, HEAP));
      contenders.add(new StreamContender("sql-" + overlap, SQL, question, HEAP));
    }
    return new Workload(
        OVERLAP,
        "sliding 1m, 1h and 1d, every 1m, 100 keys",
        UNIT,
        contenders,
        List.of(
            atLeast(0.7, "mullion-1440", "mullion-1"),
            Goal.reference("mullion-1440", "datastream-1440"),
            Goal.reference("mullion-1440", "sql-1440")));
  }

  private static Workload trailing(String name, int keys, int depth, Backend backend) {
    Events events = withEventsInRange(keys, depth);
    var three = new Question(THREE_RANGES, events);
    var one = new Question(ONE_RANGE, events);
    return new Workload(
        name,
        String.format(
            Locale.ROOT, "trailing 1h, 1d and 3d, %,d keys with %,d events in range", keys, depth),
        UNIT,
        List.of(
            new StreamContender("mullion", MULLION, three, backend),
            new StreamContender("mullion-one-range", MULLION, one, backend),
            new StreamContender("datastream", DATASTREAM, three, backend),
            new StreamContender("sql-one-range", SQL, one, backend)),
        List.of(
            atLeast(1, "mullion", "datastream"),
            atLeast(1, "mullion", "sql-one-range"),
            atMost(1.5, "mullion-one-range", "mullion"),
            MEMORY));
  }

  private static Workload trailingDepth(String name, Backend backend) {
    var shallow = new Question(ONE_RANGE, withEventsInRange(20, 100));
    var deep = new Question(ONE_RANGE, withEventsInRange(20, 100_000));
    return new Workload(
        name,
        "trailing 3d, with 100 and with 100,000 events in each key's range",
        UNIT,
        List.of(
            new StreamContender("mullion-100", MULLION, shallow, backend),
            new StreamContender("mullion-100000", MULLION, deep, backend)),
        List.of(atMost(2, "mullion-100", "mullion-100000")));
  }

  /** Each key has about this many events in three days, all at distinct times. */
  private static Events withEventsInRange(int keys, int eventsPerKey) {
    long stepMillis = ofDays(3).toMillis() / keys / eventsPerKey;
    return new Events(keys, 1_000 * stepMillis, SHUFFLED);
  }
}
