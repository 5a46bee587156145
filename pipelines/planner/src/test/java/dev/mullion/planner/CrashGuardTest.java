package dev.mullion.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class CrashGuardTest {
  private static final String COUNT = "compute: {n: count(*)}";
  private static final String SELECT = ", out: {from: a, select: [k]}";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void aJobThatMakesItsRowsInOtherShardsDoesNotTakeUpTheJournal() throws IOException {
    String byK = "a: {from: e, key: k, running: {ttl: 1h}, " + COUNT + "}";
    String name = of(byK + SELECT).name();

    assertThat(of(byK.replace("key: k", "key: v") + SELECT).name(), is(not(name)));
    assertThat(
        of(byK + ", b: {from: a, key: k, dedupe: {within: 1m}}, out: {from: b}").name(),
        is(not(name)));
    assertThat(of(byK.replace("count(*)", "sum(v)") + SELECT).name(), is(name));
    assertThat(
        of("d: {from: e, key: v, dedupe: {within: 1m}}, "
                + byK.replace("from: e", "from: d")
                + SELECT)
            .name(),
        is(name));
  }

  @Test
  public void aNewWayToTheKeyIsANewPlacement() throws IOException {
    String steps = "s: {from: e, set: {g: %s}}, out: {from: s, key: g, dedupe: {within: 1h}}";

    assertThat(of(steps.formatted("v % 2")).name(), is(not(of(steps.formatted("v % 3")).name())));
  }

  @Test
  public void rowsAreGatheredWhereASecondTryMayGiveThemAnotherKey() throws IOException {
    String fixed = "key: k, window: {type: fixed, size: 1m}, " + COUNT;
    String counted = "key: k, window: {type: count, size: 5}, " + COUNT;
    String trailing = "key: k, trailing: [1h], " + COUNT;
    String matched = "key: k, match: {pattern: x y, within: 1m}, " + COUNT;

    assertGathersBy(fixed, List.of("n", "N", "{big: n > 9}"), List.of("k", "[k, window_end]"));
    assertGathersBy(counted, List.of("window_start"), List.of("k"));
    assertGathersBy(trailing, List.of("n_1h", "event_time"), List.of("k", "v", "{odd: v % 2}"));
    assertGathersBy(matched, List.of("n", "window_end"), List.of("k"));
    assertGathersBy("key: k, alert: {when: v > 1}", List.of("alert", "since"), List.of("v"));
    assertGathersBy("key: k, timeout: {after: 1m}", List.of("last_seen"), List.of("k"));
    assertGathersBy(
        "key: k, join: {with: e, type: asof, between: [-1m, 0s]}", List.of("e_v"), List.of("v"));
    assertGathersBy("key: k, lookup: {table: shops}", List.of("shops_region"), List.of("v"));
  }

  @Test
  public void aKeyIsFollowedThroughStepsWithoutState() throws IOException {
    String steps =
        "a: {from: e, key: k, running: {ttl: 1h}, "
            + COUNT
            + "}, b: {from: a, set: {m: n + 1, w: v + 1}}, c: {from: b, select: [m, w]},"
            + " out: {from: c, key: %s, dedupe: {within: 1h}}";

    assertThat(of(steps.formatted("m")).gathers(), is(true));
    assertThat(of(steps.formatted("w")).gathers(), is(false));
  }

  @Test
  public void aWindowsIdHoldsItsKeyWhateverThatIs() throws IOException {
    String window = "window: {type: fixed, size: 1m}, compute: {%s: count(*)}";
    String steps =
        "a: {from: e, key: k, %s}, out: {from: a, key: n, %s}"
            .formatted(window.formatted("n"), window.formatted("m"));

    assertThat(of(steps).gathers(), is(false));
  }

  private void assertGathersBy(String first, List<String> changing, List<String> steady)
      throws IOException {
    String steps = "a: {from: e, %s}, out: {from: a, key: %s, dedupe: {within: 1h}}";
    for (String key : changing) {
      assertThat(first + " by " + key, of(steps.formatted(first, key)).gathers(), is(true));
    }
    for (String key : steady) {
      assertThat(first + " by " + key, of(steps.formatted(first, key)).gathers(), is(false));
    }
  }

  @Test
  public void countWindowsStayOpenThroughAUnion() throws IOException {
    String counted =
        "%s: {from: e, key: k, window: {type: count, size: %d}, early: 1s, " + COUNT + "}, ";
    String steps = counted.formatted("a", 5) + counted.formatted("b", 9) + "out: {from: [a, b]}";

    assertThat(of(steps).countWindows(), is(true));
  }

  @Test
  public void aKeyHasItsWindowOnlyIfNoLaterWindowCanShareIt() throws IOException {
    String window = "out: {from: e, key: k, window: {type: %s}, " + COUNT + "}";
    String fixed = window.formatted("fixed, size: 1m");
    String cumulating = window.formatted("cumulating, size: 1h, every: 1m");

    assertThat(of(fixed, "k").keyHasWindow(), is(false));
    assertThat(of(fixed, "k", "window_start").keyHasWindow(), is(true));
    assertThat(of(cumulating, "k", "window_start").keyHasWindow(), is(false));
    assertThat(of(cumulating, "k", "window_end").keyHasWindow(), is(true));
  }

  /** For a sink with this key that reads the step {@code out}. */
  private Reconciliation of(String steps, String... key) throws IOException {
    Path home = folder.newFolder().toPath();
    Files.write(home.resolve("e.csv"), List.of("ts,k,v", "1,1,1"));
    Files.write(home.resolve("shops.csv"), List.of("k,region", "1,north"));
    String yaml =
        """
        sources: {e: {file: e.csv, time: {field: ts, format: epoch_s}}}
        tables: {shops: {file: shops.csv}}
        steps: {%s}
        sinks: [{from: out, file: out.jsonl}]
        """
            .formatted(steps);
    JobPlan plan =
        JobReader.of(JobFile.parse(yaml, home.resolve("job.yaml"), Parameters.none()))
            .checkedPlan(List.of());
    PlannedSink file = plan.sinks().get(0);
    PlannedSink keyed =
        new PlannedSink(
            file.name(), "out", file.shape(), file.schema(), new KeyedSink(List.of(key)), 0);
    return new CrashGuard(plan)
        .reconciliationOf(keyed, keyed.feed(plan.origins()), Timing.of(Timing.Kind.LIVE))
        .orElseThrow();
  }

  private record KeyedSink(List<String> rowKey) implements Sink {
    @Override
    public Reads reads() {
      return Reads.EVERY_CHANGE;
    }

    @Override
    public String describe() {
      return "a table";
    }

    @Override
    public void write(EventStream<Result> results, String name, Feed feed) {}
  }
}
