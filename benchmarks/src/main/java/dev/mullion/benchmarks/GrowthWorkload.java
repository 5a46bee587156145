package dev.mullion.benchmarks;

import static dev.mullion.benchmarks.growth.GrowthContender.MoreEvents.DENSER;
import static dev.mullion.benchmarks.growth.GrowthContender.MoreEvents.LONGER;
import static dev.mullion.benchmarks.stream.mullion.MullionPipeline.output;
import static org.joda.time.Duration.standardMinutes;
import static org.joda.time.Duration.standardSeconds;

import dev.mullion.benchmarks.growth.GrowthContender;
import dev.mullion.benchmarks.growth.RevisedScores;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.stream.mullion.MullionPipeline;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Alert;
import dev.mullion.transforms.AsOfJoin;
import dev.mullion.transforms.Dedupe;
import dev.mullion.transforms.IntervalJoin;
import dev.mullion.transforms.KeyedFn;
import dev.mullion.transforms.KeyedProcess;
import dev.mullion.transforms.Leaderboard;
import dev.mullion.transforms.Match;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.Timeout;
import dev.mullion.transforms.TopRanks;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.Triggered;
import dev.mullion.transforms.lookup.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/** One growth check for each of the library's operations. */
final class GrowthWorkload {
  private static final Duration SHORT = standardSeconds(10);
  private static final Duration MINUTE = standardMinutes(1);
  private static final Duration LONG = standardMinutes(10);
  private static final VarLongCoder LONGS = VarLongCoder.of();

  private GrowthWorkload() {}

  static Workload create() {
    List<Contender> checks =
        List.of(
            windows("fixed", Aggregate.fixed(MINUTE)),
            windows("sliding", Aggregate.sliding(LONG).every(MINUTE)),
            check(
                "several-sizes",
                Aggregate.sliding(LONG)
                    .every(MINUTE)
                    .withSizes(MINUTE, LONG)
                    .perKey(Sum.ofLongs())),
            windows("cumulating", Aggregate.cumulating(LONG).every(MINUTE)),
            windows("sessions", Aggregate.sessions(SHORT)),
            windows("count", Aggregate.count(1_000).every(10)),
            windows("global", Aggregate.global()),
            windows("evict", Aggregate.fixed(MINUTE).keepingWithin(SHORT)),
            check("trailing", Trailing.over(MINUTE, LONG).perKey(Sum.ofLongs())),
            check("trailing-immediate", Trailing.over(LONG).immediately().perKey(Sum.ofLongs())),
            check("running", Running.withTtl(LONG).perKey(Sum.ofLongs())),
            check("dedupe", Dedupe.within(SHORT).perKey()),
            check("timeout", Timeout.after(SHORT).perKey()),
            check(
                "timeout-start-end",
                Timeout.after(MINUTE).perKey(value -> value % 2 == 0, value -> value % 100 == 1)),
            check("top", TopRanks.upTo(3).<Long, Long>perKey(Long::compare)),
            new GrowthContender("leaderboard", DENSER, GrowthWorkload::leaderboard),
            check("match", match()),
            check(
                "alert",
                Alert.after(SHORT).resolvingAfter(MINUTE).perKey(value -> value % 100 != 0)),
            check("keyed", KeyedProcess.withTtl(LONG).perKey(GrowthWorkload::rise, LONGS, LONGS)),
            new GrowthContender("join", LONGER, GrowthWorkload::join),
            new GrowthContender("as-of-join", DENSER, GrowthWorkload::asOfJoin),
            new GrowthContender("lookup", DENSER, GrowthWorkload::lookup),
            new GrowthContender("triggered", DENSER, GrowthWorkload::triggered));
    return new Workload(
        "growth",
        "how much longer each operation takes on ten times the events, or the keys",
        "times as long",
        checks,
        checks.stream().map(check -> Goal.atMost(12, check.name(), null)).toList());
  }

  private static Contender windows(String name, Aggregate windows) {
    return check(name, windows.perKey(Sum.ofLongs()));
  }

  private static <O> Contender check(String name, PerKey<Long, Long, O> operation) {
    return new GrowthContender(name, DENSER, events -> output(events.apply("Step", operation)));
  }

  private static void rise(Long value, KeyedFn.Context<Long, Long, Long> context) {
    context.output(value - Objects.requireNonNullElse(context.state(), 0L));
    context.setState(value);
    context.setEventTimer("silence", context.timestamp().plus(SHORT));
  }

  private static PCollection<?> join(PCollection<KV<Long, Long>> events) {
    var odd = events.apply("Odd", Filter.by(event -> event.getValue() % 2 == 1));
    var even = events.apply("Even", Filter.by(event -> event.getValue() % 2 == 0));
    return output(even.apply("Step", IntervalJoin.between(Duration.ZERO, SHORT).perKey(odd)));
  }

  private static PCollection<?> asOfJoin(PCollection<KV<Long, Long>> events) {
    var odd = events.apply("Odd", Filter.by(event -> event.getValue() % 2 == 1));
    var even = events.apply("Even", Filter.by(event -> event.getValue() % 2 == 0));
    return output(even.apply("Step", AsOfJoin.latest().perKey(odd)));
  }

  /** Any event may start a match, and the greedy repeat keeps it waiting until its time is up. */
  private static PerKey<Long, Long, ?> match() {
    return Match.<Long>pattern("any+ rare")
        .define("rare", value -> value % 10 == 0)
        .within(MINUTE)
        .perKey(Count.combineFn());
  }

  private static PCollection<?> leaderboard(PCollection<KV<Long, Long>> events) {
    return output(
        RevisedScores.of(events).apply("Step", Leaderboard.upTo(3).perKey(new RevisedScores())));
  }

  private static PCollection<?> lookup(PCollection<KV<Long, Long>> events) {
    Map<Long, Long> table =
        LongStream.range(0, 10_000).boxed().collect(Collectors.toMap(key -> key, key -> -key));
    return events.apply(
        "Step",
        Lookup.in(table, LONGS, LONGS)
            .perKey(
                (Long value, @Nullable Long row) -> Objects.requireNonNullElse(row, value), LONGS));
  }

  private static PCollection<?> triggered(PCollection<KV<Long, Long>> events) {
    Triggered.Panes<Long, Long, Long> panes =
        events.apply("Step", Triggered.into(FixedWindows.of(MINUTE)).perKey(Sum.ofLongs()));
    MullionPipeline.refuse(panes.late());
    return panes.output();
  }
}
