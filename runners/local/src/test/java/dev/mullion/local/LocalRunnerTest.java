package dev.mullion.local;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.planner.JobPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The DirectRunner is the oracle. */
public class LocalRunnerTest {
  private static final Limits ROOMY = new Limits(3, Long.MAX_VALUE / 2, Long.MAX_VALUE / 2);
  private static final Limits CRAMPED = new Limits(3, 2_000, 2_000);

  private static final List<String> SINKS =
      List.of("rolled", "sessions", "trailed", "pairs", "late", "rejected");
  private static final String STEPS =
      """
      steps:
        sliding: {from: a, key: k, window: {type: sliding, size: 1m, every: 10s}, allowed_lateness: 4s, compute: {n: count(*), p: median(v)}}
        rolled: {from: sliding, window: {type: fixed, size: 5m}, compute: {n: sum(n), p: max(p)}}
        sessions: {from: b, key: k, window: {type: session, gap: 5s}, compute: {all: collect(v)}}
        trailed: {from: a, key: k, trailing: [10s, 5m], compute: {total: sum(v)}}
        pairs: {from: a, key: k, join: {with: b, between: [0s, 2s], type: left}}
      sinks:
      """;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void aBatchGivesTheSameRowsInMemoryAndOnDisk() throws IOException {
    agreesWithTheDirectRunner("", "");
  }

  @Test
  public void aReplayGivesTheSameRowsAndLateEventsInMemoryAndOnDisk() throws IOException {
    String replay = ", replay: true, lag: 2s";
    assertThat(agreesWithTheDirectRunner(replay, replay).get("late"), is(not(empty())));
  }

  @Test
  public void aReplayJoinsABatch() throws IOException {
    agreesWithTheDirectRunner(", replay: true, lag: 2s", "");
  }

  @Test
  public void aWorkersFailureIsTheRuns() throws IOException {
    Files.writeString(folder.getRoot().toPath().resolve("a.csv"), "ts,v\n2024-01-01,one\n");
    String job =
        """
        sources: {a: {file: a.csv, time: ts}}
        steps: {all: {from: a, window: {type: global}, compute: {n: sum(v)}}}
        sinks: [{from: all, file: all.jsonl}]
        """;
    Throwable failure =
        assertThrows(Pipeline.PipelineExecutionException.class, () -> run(job, on(ROOMY)));
    assertThat(ExceptionUtils.getRootCauseMessage(failure), containsString("a.csv:2"));
  }

  @Test
  public void aPipelineThatNeedsMoreOfBeamIsLeftToAnotherRunner() {
    Pipeline pipeline = Pipeline.create();
    pipeline.apply(Create.of(1, 2)).apply(Count.globally());
    assertThat(Graph.of(pipeline), is(Optional.empty()));
  }

  private Map<String, List<String>> agreesWithTheDirectRunner(String a, String b)
      throws IOException {
    Random random = new Random(7);
    for (String name : List.of("a.csv", "b.csv")) {
      List<String> lines = new ArrayList<>(List.of("ts,k,v", "soon,k1,1"));
      for (int i = 0; i < 6_000; i++) {
        long time =
            1_700_000_000_000L
                + i * 200L
                - random.nextInt(random.nextInt(50) == 0 ? 20_000 : 2_000);
        lines.add(time + ",k" + random.nextInt(40) + "," + random.nextInt(100));
      }
      Files.write(folder.getRoot().toPath().resolve(name), lines);
    }
    StringBuilder job =
        new StringBuilder(
            "sources: {a: {file: a.csv, time: ts%s}, b: {file: b.csv, time: ts%s}}\n"
                    .formatted(a, b)
                + STEPS);
    SINKS.forEach(sink -> job.append("  - {from: %1$s, file: %1$s.jsonl}\n".formatted(sink)));

    run(job.toString(), Pipeline::run);
    Map<String, List<String>> expected = takeOutputs();
    assertThat(expected.get("pairs"), is(not(empty())));
    for (Limits limits : List.of(ROOMY, CRAMPED)) {
      run(job.toString(), on(limits));
      assertThat(takeOutputs(), is(expected));
    }
    return expected;
  }

  private static Function<Pipeline, PipelineResult> on(Limits limits) {
    return pipeline ->
        LocalJob.start(Graph.of(pipeline).orElseThrow(), pipeline.getOptions(), limits);
  }

  private void run(String yaml, Function<Pipeline, PipelineResult> runner) throws IOException {
    JobPlan plan =
        JobReader.of(
                JobFile.parse(
                    yaml, folder.getRoot().toPath().resolve("job.yaml"), Parameters.none()))
            .checkedPlan(List.of());
    Pipeline pipeline = Pipeline.create();
    JobPipeline job = new JobPipeline(plan, pipeline);
    for (PlannedSink sink : plan.sinks()) {
      job.addSink(sink);
    }
    assertThat(runner.apply(pipeline).waitUntilFinish(), is(PipelineResult.State.DONE));
    for (PlannedSink sink : plan.sinks()) {
      sink.sink().finish();
      sink.sink().commit();
    }
  }

  private Map<String, List<String>> takeOutputs() throws IOException {
    Map<String, List<String>> outputs = new TreeMap<>();
    for (String sink : SINKS) {
      Path file = folder.getRoot().toPath().resolve(sink + ".jsonl");
      outputs.put(sink, Files.readAllLines(file));
      Files.delete(file);
    }
    return outputs;
  }
}
