package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import java.nio.file.Files;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** Stopping with a savepoint, and what may and may not change before resuming. */
public class ResumeIT {
  private static final List<String> COUNT = List.of("k", "window_start", "n");
  private static final String JOB =
      """
      sources:
        events:
          kafka: {brokers: "${brokers}", topic: resume}
          time: {field: ts, format: epoch_s}
          lag: 0s
          idle: 2s
      steps:
        counts: {from: events, key: k, window: {type: fixed, size: 10s}, compute: {n: count(*)}}
      sinks:
        - {from: counts, kafka: {brokers: "${brokers}", topic: resume_counts}}
        - {from: late, kafka: {brokers: "${brokers}", topic: resume_late}}
        - {from: rejected, file: rejected}
      """;

  /** The job with one more step, which reads a field that the first did not keep. */
  private static final String GROWN =
      JOB.replace(
          "sinks:",
          """
            sums: {from: events, where: ts >= 20, key: k, window: {type: fixed, size: 10s}, compute: {n: sum(v)}}
          sinks:
            - {from: sums, kafka: {brokers: "${brokers}", topic: resume_sums}}\
          """);

  @Rule public final Job job = new Job();

  @Test
  public void aResumedJobKeepsItsWindowsAndItsWatermark() throws Exception {
    job.named("resume", 2).define(JOB);
    Topic events = new Topic("resume");
    Topic counts = Topic.create("resume_counts");
    Topic sums = Topic.create("resume_sums");
    Topic late = Topic.create("resume_late");
    events.send(0, event("a", 1), event("a", 2), event("a", 21));
    job.submit("--parallelism=2");
    Rows.await(job, "counts", List.of("a 0 2"), () -> counts.rows(COUNT));
    String resume = "--savepointPath=" + job.stop(job.folder());

    assertThat(
        refusal(JOB.replace("size: 10s", "size: 1m"), resume),
        allOf(
            containsString("\"counts\" has changed"), containsString("10s"), containsString("1m")));
    assertThat(
        refusal(
            JOB.replace("counts: {", "tally: {").replace("from: counts", "from: tally"), resume),
        containsString("holds state for \"counts\""));

    // The late event is the first thing that the resumed job reads.
    events.send(0, event("a", 3), event("a", 22));
    Servers.broker().grow("resume", 3);
    events.send(2, event("a", 23));
    job.define(GROWN).submit("--parallelism=3", resume);
    events.send(0, event("a", 31));

    Rows.await(job, "sums", List.of("a 20000 10"), () -> sums.rows(COUNT));
    Rows.await(job, "counts", List.of("a 0 2", "a 20000 3"), () -> counts.rows(COUNT));
    Rows.await(
        job, "late", List.of("counts resume/0@3"), () -> late.rows(List.of("step", "origin")));
  }

  /** A new release's operators are to Flink what a new sink's are. */
  @Test
  public void aBranchThatHasEndedMayGainOperatorsWithoutState() throws Exception {
    String withFile =
        JOB.replace("resume", "ended")
                .replace(
                    "sources:",
                    "sources:\n  past: {file: past.jsonl, time: ts, replay: true, lag: 1s}")
            + "  - {from: past, file: first}\n";
    job.named("ended", 1).define(withFile);
    Files.writeString(job.folder().resolve("past.jsonl"), event("p", 1));
    Topic events = new Topic("ended");
    Topic counts = Topic.create("ended_counts");
    Topic.create("ended_late");
    events.send(0, event("a", 1), event("a", 21));
    job.submit("--parallelism=1");
    Rows.await(job, "counts", List.of("a 0 1"), () -> counts.rows(COUNT));
    Wait.until(
        "the file has been read",
        () ->
            Servers.flink().get("/jobs/" + job.id()).path("vertices").findParents("name").stream()
                .anyMatch(
                    it ->
                        it.path("name").asText().contains("past")
                            && it.path("status").asText().equals("FINISHED")));
    String resume = "--savepointPath=" + job.stop(job.folder());

    job.define(withFile + "  - {from: past, file: second}\n").submit("--parallelism=1", resume);
    events.send(0, event("a", 22), event("a", 41));

    Rows.await(job, "counts", List.of("a 0 1", "a 20000 2"), () -> counts.rows(COUNT));
  }

  @Test
  public void aLiveJobIsRefusedWithoutAFolderForItsCheckpoints() throws Exception {
    Child run =
        job.named("homeless", 1)
            .define(JOB)
            .run("--runner=FlinkRunner", "--flinkMaster=" + Servers.flink().master());

    assertThat(run.exitStatus(), is(2));
    assertThat(run.output(), containsString("--stateBackendStoragePath"));
  }

  private String refusal(String yaml, String resume) throws Exception {
    Child run = job.define(yaml).runOnCluster(resume);
    assertThat(run.exitStatus(), is(2));
    return run.output();
  }

  private static String event(String key, int second) {
    return "{\"k\": \"%s\", \"ts\": %d, \"v\": 5}".formatted(key, second);
  }
}
