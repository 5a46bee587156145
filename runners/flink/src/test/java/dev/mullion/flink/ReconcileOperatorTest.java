package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;

import dev.mullion.flink.ScriptedSplits.Move;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.run.JobIdentity;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.ResultIds;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.values.KV;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Each event is its own key, and so has a row of its own. */
public class ReconcileOperatorTest {

  private static final Map<String, Result> NEWEST = new ConcurrentHashMap<>();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Test
  public void rowsThatARescaledJobDoesNotMakeAgainAreRetractedAlsoAfterALateWrite()
      throws Exception {
    FlinkJob paused = start(1, times(1));
    await(paused, times(1));
    Map<String, Result> inFlight = Map.copyOf(NEWEST);

    FlinkJob job = start(2, times(2));
    await(job, times(2));

    NEWEST.putAll(inFlight);
    paused.cancel();
    await(job, times(2));
    job.cancel();
  }

  /** The job never makes a checkpoint. */
  private FlinkJob start(int parallelism, List<Long> times) {
    FlinkPipelineOptions options =
        PipelineOptionsFactory.fromArgs(
                "--parallelism=" + parallelism,
                "--checkpointingInterval=2000000000",
                "--stateBackendStoragePath=" + folder.getRoot())
            .as(FlinkPipelineOptions.class);
    TunedFlink flink = TunedFlink.of(options, Kind.LIVE);
    Pipeline pipeline = Pipeline.create(options);
    PerKey<String, Row, WindowResult<Long>> counts =
        Aggregate.fixed(millis(10)).perKey(Count.combineFn());
    EventStream<Result> results =
        new ScriptedSplits(
                1,
                (split, watermark, justOpened) -> justOpened ? new Move(times, 200) : null,
                split -> {})
            .readInto(pipeline)
            .apply("Count", counts.batched(row -> (String) row.get("key"), StringUtf8Coder.of()))
            .finals()
            .apply("Rows", MapBatches.eachInto(ResultCoder.of(), ReconcileOperatorTest::rowOf));
    ResultIds ids = new Origins(List.of()).idsOf("counts");
    Feed feed = new Feed("counts", List.of(), false, List.of(), Feed.Panes.SINGLE, false, ids);
    new Reconciliation("out", false, feed, List.of(), false, results.timing(), false, true)
        .applyTo(results)
        .apply("Write", MapBatches.eachInto(ResultCoder.of(), ReconcileOperatorTest::write));
    return flink.submit(
        pipeline, null, new ReconcileOperators(options, new JobIdentity("job", ""), false));
  }

  private static Event<Result> rowOf(Event<KV<String, WindowResult<Long>>> count) {
    String key = count.value().getKey();
    return count
        .withValue(Result.of(Row.of(Layout.of("key"), key)))
        .withPosition(Origins.labelled(0, key));
  }

  private static Event<Result> write(Event<Result> row) {
    NEWEST.put((String) row.value().row().get("key"), row.value());
    return row;
  }

  private static void await(FlinkJob job, List<Long> times) {
    Set<String> expected = times.stream().map(time -> "k" + time).collect(Collectors.toSet());
    while (!expected.equals(shown())) {
      assertThat(job.waitUntilFinish(millis(50)), is(PipelineResult.State.RUNNING));
    }
  }

  private static Set<String> shown() {
    return NEWEST.entrySet().stream()
        .filter(row -> row.getValue().change() == Result.Change.PUT)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static List<Long> times(int step) {
    return LongStream.iterate(100, it -> it < 180, it -> it + step).boxed().toList();
  }
}
