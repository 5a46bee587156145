package dev.mullion.flink;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.aggregate.Generation;
import dev.mullion.aggregate.Generation.StoredCall;
import dev.mullion.plan.JobHistory;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.run.JobIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.util.SerializedThrowable;
import org.junit.Test;

public class StateGuardTest {
  private static final SourceEntry A = new SourceEntry("a", "orders", MIN_TIME);
  private static final SourceEntry B = new SourceEntry("b", "refunds", MIN_TIME);

  @Test
  public void aJobPlannedWithoutItsSavepointResumesOnlyIfThatWouldHaveChangedNothing() {
    StateManifest planned = manifest(new JobHistory(List.of(A, B), Map.of()));
    StateGuard guard =
        new StateGuard(planned, new JobLaunch(RunRecord.in(planned), "", null, true), false);

    guard.restoreCheckpoint(1, manifest(new JobHistory(List.of(A, B), Map.of("sum", MIN_TIME))));

    for (StateManifest saved :
        List.of(
            manifest(new JobHistory(List.of(B, A), Map.of())),
            manifest(new JobHistory(List.of(A, B), Map.of("sum", 5L))),
            manifest(
                new JobHistory(
                    List.of(A, B), Map.of(), Set.of("sum"), Map.of(), Map.of(), Map.of())),
            new StateManifest(planned.steps(), planned.operators(), null, 0))) {
      assertThat(
          assertThrows(IllegalArgumentException.class, () -> guard.restoreCheckpoint(1, saved))
              .getMessage(),
          containsString("must read the savepoint"));
    }
  }

  @Test
  public void aJobIsRefusedACheckpointWhoseAggregatesItWasNotPlannedWith() {
    Generation sum = new Generation(List.of(new StoredCall("sum(x)", "SUM", 0, 0)), 0);
    Generation max = new Generation(List.of(new StoredCall("max(x)", "MAX", 0, 0)), 0);
    StateManifest planned = having(sum, max);
    StateGuard guard =
        new StateGuard(planned, new JobLaunch(RunRecord.in(planned), "", null, false), false);

    guard.restoreCheckpoint(1, having(sum));
    guard.restoreCheckpoint(1, planned);
    for (StateManifest saved : List.of(having(max), having(sum, max, sum))) {
      assertThat(
          assertThrows(IllegalArgumentException.class, () -> guard.restoreCheckpoint(1, saved))
              .getMessage(),
          containsString("other aggregates"));
    }
  }

  private static StateManifest having(Generation... all) {
    Map<String, List<Generation>> aggregates = Map.of("sum", List.of(all));
    return manifest(new JobHistory(List.of(), Map.of(), Set.of(), aggregates, Map.of(), Map.of()));
  }

  @Test
  public void whatTheJobManagerWouldRefuseIsForeseenWithoutThePipeline() {
    StateManifest saved =
        new StateManifest(
            Map.of("sum", Map.of("compute", "{n: count(*)}", "key", "k")),
            Set.of("a.read", "sum/Shard", "sum.to.file/RollFiles", "sum.to.kafka.2 latest"),
            null,
            0);
    Set<String> ends = Set.of("a", "sum.to.file", "sum.to.kafka.2");
    var recomputed = Map.of("sum", Map.of("compute", "{s: sum(x)}", "key", "k"));
    var rekeyed = Map.of("sum", Map.of("compute", "{n: count(*)}", "key", "j"));

    assertThat(refused(StateManifest.foreseen(recomputed, ends, saved), saved), is(Set.of()));
    assertThat(refused(StateManifest.foreseen(rekeyed, ends, saved), saved), is(Set.of("sum")));
    assertThat(refused(StateManifest.foreseen(recomputed, Set.of(), saved), saved), is(ends));
    StateManifest ofAUser = StateManifest.foreseen(recomputed, ends, saved);
    assertThat(StateGuard.misfit(ofAUser, saved, Set.of(), true).isPresent(), is(true));
  }

  private static Set<String> refused(StateManifest job, StateManifest saved) {
    return StateGuard.misfit(job, saved, JobLaunch.FREE_SETTINGS, false)
        .map(StateManifest.Misfit::names)
        .orElse(Set.of());
  }

  @Test
  public void stateUnderOtherKeysIsRefusedEvenIfStateMayBeDropped() {
    StateManifest spread = new StateManifest(Map.of(), Set.of(), null, 0, 128);
    StateGuard guard = new StateGuard(spread, null, true);

    guard.restoreCheckpoint(1, spread);

    for (StateManifest saved :
        new StateManifest[] {new StateManifest(Map.of(), Set.of(), null, 0), null}) {
      assertThat(
          assertThrows(IllegalArgumentException.class, () -> guard.restoreCheckpoint(1, saved))
              .getMessage(),
          containsString("its shards are not placed as a new job's are"));
    }
  }

  @Test
  public void aRefusalIsKnownByItsTypeThroughFlinksWrapping() {
    Throwable refusal = new IllegalStateException("in a hook", new StateGuard.Refusal("one\ntwo"));
    Throwable lookalike = new IllegalStateException(StateGuard.REFUSAL + "quoted by a user's data");

    assertThat(
        StateGuard.refusalIn(new RuntimeException(new SerializedThrowable(refusal)))
            .map(Throwable::getMessage),
        is(Optional.of("one\ntwo")));
    assertThat(StateGuard.refusalIn(lookalike), is(Optional.empty()));
  }

  private static StateManifest manifest(JobHistory history) {
    return new StateManifest(
        Map.of("sum", Map.of()),
        Set.of("a.read", "b.read"),
        new RunRecord(new JobIdentity("job", ""), "run", history).toJson(),
        0);
  }
}
