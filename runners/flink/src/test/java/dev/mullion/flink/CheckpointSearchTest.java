package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobHistory;
import dev.mullion.run.JobIdentity;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.MasterState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class CheckpointSearchTest {
  private static final JobIdentity JOB = new JobIdentity("job", "here");
  private static final JobIdentity NAMESAKE = new JobIdentity("job", "elsewhere");

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void theJobsOwnNewestIsFoundAmongOtherJobs() throws IOException {
    store("b/chk-2", JOB, "orders", 300);
    store("a/chk-70", JOB, "orders", 100);
    store("c/chk-1", NAMESAKE, "orders", 900);
    store("d/chk-1", new JobIdentity("other", "here"), "orders", 900);
    assertThat(found().location(), endsWith("/b/chk-2"));
    assertThat(found().doubt(), is(nullValue()));

    store("savepoints/savepoint-1", JOB, "orders", 400);
    assertThat(found().location(), endsWith("/savepoint-1"));
  }

  @Test
  public void aNamesakeIsInDoubtOnlyIfItReadsTheSameTopic() throws IOException {
    store("a/chk-1", NAMESAKE, "clicks", 100);
    store("b/chk-1", new JobIdentity("other", "here"), "orders", 100);
    assertThat(search().run(), is(Optional.empty()));

    store("c/chk-1", NAMESAKE, "orders", 100);
    assertThat(found().doubt(), containsString("another path"));
  }

  @Test
  public void aDamagedCheckpointIsNotPassedOverForAnOlderOne() throws IOException {
    store("a/chk-1", JOB, "orders", 100);
    Path damaged = store("b/chk-5", JOB, "orders", 200);
    Files.write(damaged, Arrays.copyOf(Files.readAllBytes(damaged), 30));

    assertThat(found().location(), endsWith("/b/chk-5"));
    assertThat(found().doubt(), containsString("cannot be read"));
  }

  @Test
  public void aJobWhoseInputHasEndedDoesNotGoBackToAnEarlierRun() throws IOException {
    store("a/chk-1", JOB, "orders", 100);
    search().markEnded();
    assertThat(search().run(), is(Optional.empty()));

    store("b/chk-1", JOB, "orders", Long.MAX_VALUE);
    assertThat(found().location(), endsWith("/b/chk-1"));
  }

  @Test
  public void oneCopyOfEachJobRunsInAFolder() throws IOException {
    String storage = search().folder();
    Closeable first = SingleCopy.lock(JOB, storage);
    SingleCopy.lock(NAMESAKE, storage).close();
    assertThat(
        assertThrows(JobException.class, () -> SingleCopy.lock(JOB, storage)).getMessage(),
        containsString("already running"));

    first.close();
    SingleCopy.lock(JOB, storage).close();
  }

  private CheckpointSearch search() {
    return new CheckpointSearch(
        "file://" + folder.getRoot(), JOB, Map.of("in", "orders"), Set.of("sum"));
  }

  private CheckpointSearch.Found found() throws IOException {
    return search().run().orElseThrow();
  }

  private Path store(String name, JobIdentity job, String topic, long takenAt) throws IOException {
    var history = new JobHistory(List.of(new JobHistory.SourceEntry("in", topic, 0)), Map.of());
    var manifest =
        new StateManifest(
            Map.of("sum", Map.of()),
            Set.of("in.read"),
            new RunRecord(job, name, history).toJson(),
            takenAt);
    var json = new StateManifest.Json();
    var state = new MasterState(StateManifest.ID, json.serialize(manifest), json.getVersion());
    Path file =
        Files.createDirectories(folder.getRoot().toPath().resolve(name)).resolve("_metadata");
    try (OutputStream out = Files.newOutputStream(file)) {
      Checkpoints.storeCheckpointMetadata(
          new CheckpointMetadata(1, List.of(), List.of(state)), out);
    }
    return file;
  }
}
