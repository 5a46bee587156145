package dev.mullion.benchmarks.harness;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

import dev.mullion.benchmarks.harness.Checksums.Digest;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RefereeTest {
  private static final Digest A = new Digest(3, 11);
  private static final Digest B = new Digest(4, 22);

  @Rule public final TemporaryFolder home = new TemporaryFolder();

  private record Scripted(
      String name, Object question, Map<Integer, Digest> spans, Iterator<Double> figures)
      implements Contender {
    @Override
    public Measurement measure(Trial run) {
      return new Measurement(figures.next(), new Checksums(spans), Memory.ofProcess(0), "");
    }

    @Override
    public void runHere(Trial run) {}
  }

  private static Contender answering(String name, Map<Integer, Digest> spans, Double... figures) {
    return new Scripted(name, "same", spans, Stream.of(figures).iterator());
  }

  private Outcome judge(int repeats, Goal target, Contender... contenders) throws Exception {
    var settings = new BenchmarkSettings(1, 1, home.getRoot().toPath(), List.of());
    var workload = new Workload("w", "", "", List.of(contenders), List.of(target));
    return new Referee(settings, repeats, new PrintWriter(Writer.nullWriter()))
        .judge(workload, workload.contenders());
  }

  private Outcome compare(Map<Integer, Digest> ours, Map<Integer, Digest> theirs) throws Exception {
    return judge(
        1, Goal.reference("a", "b"), answering("a", ours, 1.0), answering("b", theirs, 1.0));
  }

  @Test
  public void comparesRunsWhereBothHaveResults() throws Exception {
    Outcome outcome = compare(Map.of(0, A, 1, B), Map.of(1, B));

    assertThat(outcome.failures(), empty());
    assertThat(outcome.agreed(), is(Map.of("a", 4L, "b", 4L)));
  }

  @Test
  public void differentResultsFail() throws Exception {
    assertThat(
        compare(Map.of(0, A), Map.of(0, new Digest(3, 12))).failures(),
        contains(containsString("b against a: results differ in span 0")));
  }

  @Test
  public void havingNothingToCompareFails() throws Exception {
    assertThat(
        compare(Map.of(0, Digest.EMPTY, 1, A), Map.of(0, Digest.EMPTY)).failures(),
        contains(containsString("share no result")));
  }

  @Test
  public void runThatThrowsFailsAndLeavesNoFigure() throws Exception {
    Goal target = Goal.atLeast(1, "a", "b");

    Outcome outcome =
        judge(2, target, answering("a", Map.of(0, A), 1.0, 1.0), answering("b", Map.of(0, A), 1.0));

    assertThat(outcome.failures(), contains(containsString("b: ")));
    assertThat(outcome.values(target), empty());
  }

  @Test
  public void targetIsJudgedOnTheMedianOfEachRepeatsRatio() throws Exception {
    Goal target = Goal.atLeast(3, "a", "b");

    Outcome outcome =
        judge(
            3,
            target,
            answering("a", Map.of(0, A), 90.0, 4.0, 6.0),
            answering("b", Map.of(0, A), 1.0, 2.0, 6.0));

    assertThat(outcome.values(target), contains(90.0, 2.0, 1.0));
    assertThat(outcome.missesATarget(), is(true));
  }
}
