package dev.mullion.jobfile;

import static dev.mullion.transforms.event.Event.MIN_TIME;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.job.JobException;
import dev.mullion.plan.JobHistory;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.RunStart;
import dev.mullion.plan.SavedJob;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Test;

public class RunStartTest {
  private static final long TAKEN_AT = 5_000;
  private static final String WINDOW = "window: {type: fixed, size: 1m}, compute: {n: count(*)}";

  @Test
  public void aSourceKeepsItsNumberAndANewOneNeverGetsAnOldOnes() {
    JobPlan first = RunStart.of(plan("", "a", "b", "c"), null);
    JobPlan second = RunStart.of(plan("", "d", "c", "b"), saved(first));
    JobPlan third = RunStart.of(plan("", "e", "a"), saved(second));

    assertThat(
        Stream.of("b", "c", "d").map(name -> numberOf(second, name)).toList(), contains(1, 2, 3));
    assertThat(Stream.of("a", "e").map(name -> numberOf(third, name)).toList(), contains(0, 4));
  }

  @Test
  public void aSourceKeepsItsNumberWhenATopicIsAddedAndNotWhenAllAreReplaced() {
    SourceEntry before = entryOf("[eu, us]");

    assertThat(entryOf("[asia, us, eu]").input(), is("asia,us,eu"));
    assertThat(numberAfter(before, entryOf("[asia, us, eu]")), is(0));
    assertThat(numberAfter(entryOf("eu"), before), is(0));
    assertThat(numberAfter(before, entryOf("asia")), is(1));
  }

  private static SourceEntry entryOf(String topics) {
    String job = "sources: {a: {kafka: {brokers: b:9092, topic: %s}, time: ts, lag: 1s}}";
    return Plans.of(job.formatted(topics)).history().sources().get(0);
  }

  /** A generator stands in for the topics, which would ask their brokers where to start. */
  private static int numberAfter(SourceEntry before, SourceEntry now) {
    JobPlan plan = plan("", "a");
    JobHistory earlier = new JobHistory(List.of(before), Map.of());
    return numberOf(
        RunStart.of(
            plan.started(plan.sources(), new JobHistory(List.of(now), Map.of())),
            new SavedJob(TAKEN_AT, Set.of("a"), Map.of(), earlier, Map.of())),
        "a");
  }

  @Test
  public void formatOneNumbersItsOwnSourcesInTheJobsOrderAndRefusesToGuess() {
    SavedJob released = new SavedJob(TAKEN_AT, Set.of("a", "b"), Map.of(), null, Map.of());

    JobPlan grown = RunStart.of(plan("", "new", "b", "a"), released);

    assertThat(
        grown.history().sources().stream().map(SourceEntry::name).toList(),
        contains("b", "a", "new"));
    assertThat(
        assertThrows(JobException.class, () -> RunStart.of(plan("", "b"), released)).getMessage(),
        containsString("Resume it once with all of them"));
  }

  @Test
  public void aStepAddedOnResumingSeesOnlyWhatComesAfterwardsInEveryLaterRun() {
    String old = "old: {from: a, %s}, ".formatted(WINDOW);
    String grown =
        old
            + "added: {from: old, %1$s}, of_new: {from: b, %1$s}, wall: {from: a, clock: processing, %1$s}"
                .formatted(WINDOW);
    JobPlan first = RunStart.of(plan(old, "a"), null);
    JobPlan second = RunStart.of(plan(grown, "a", "b"), saved(first));
    JobPlan third = RunStart.of(plan(grown, "a", "b"), saved(second));

    Map<String, Long> seeFrom = second.history().stepsSeeFrom();
    assertThat(
        Stream.of("old", "added", "of_new").map(seeFrom::get).toList(),
        contains(MIN_TIME, TAKEN_AT, MIN_TIME));
    assertThat(seeFrom.get("wall"), is(greaterThan(TAKEN_AT)));
    assertThat(second.coverage().get("added").wholeFrom(), is(60_000L));
    assertThat(third.history(), is(second.history()));
  }

  @Test
  public void onlyAStepWithStateOfFormatOneIsKeyedAsWrittenAndInEveryLaterRun() throws IOException {
    String steps = "old: {from: a, %1$s}, added: {from: a, %1$s}".formatted(WINDOW);
    JobPlan first =
        RunStart.of(
            plan(steps, "a"),
            new SavedJob(TAKEN_AT, Set.of("a"), Map.of("old", Map.of()), null, Map.of()));
    JobPlan second = RunStart.of(plan(steps, "a"), saved(first));
    ObjectMapper json = new ObjectMapper();

    assertThat(
        json.readValue(json.writeValueAsString(second.history()), JobHistory.class)
            .stepsKeyedAsWritten(),
        contains("old"));
    assertThat(RunStart.of(plan(steps, "a"), null).history().stepsKeyedAsWritten(), is(Set.of()));
  }

  private static int numberOf(JobPlan plan, String source) {
    return plan.sources().stream()
        .filter(it -> it.name().equals(source))
        .findFirst()
        .orElseThrow()
        .number();
  }

  private static SavedJob saved(JobPlan run) {
    return new SavedJob(
        TAKEN_AT,
        run.sources().stream().map(PlannedSource::name).collect(Collectors.toSet()),
        run.stateSettings(),
        run.history(),
        Map.of());
  }

  private static JobPlan plan(String steps, String... sources) {
    return Plans.of(
        "sources: {%s}\n%s"
            .formatted(
                Stream.of(sources)
                    .map("%s: {generate: {}, lag: 1s}"::formatted)
                    .collect(Collectors.joining(", ")),
                steps.isEmpty() ? "" : "steps: {" + steps + "}"));
  }
}
