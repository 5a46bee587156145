package dev.mullion.flink;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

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
        new StateGuard(planned, new StateGuard.Launch(planned.run(), "", null, true), false);

    guard.restoreCheckpoint(1, manifest(new JobHistory(List.of(A, B), Map.of("sum", MIN_TIME))));

    for (StateManifest saved :
        List.of(
            manifest(new JobHistory(List.of(B, A), Map.of())),
            manifest(new JobHistory(List.of(A, B), Map.of("sum", 5L))),
            manifest(new JobHistory(List.of(A, B), Map.of(), Set.of("sum"))),
            new StateManifest(planned.steps(), planned.operators(), null, 0))) {
      assertThat(
          assertThrows(IllegalArgumentException.class, () -> guard.restoreCheckpoint(1, saved))
              .getMessage(),
          containsString("must read the savepoint"));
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
        new StateManifest.Run(new JobIdentity("job", ""), "run", history),
        0);
  }
}
