package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertEquals;

import dev.mullion.job.Parameters;
import dev.mullion.plan.JobPlan;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.junit.Test;

/** What a job asks of each source. */
public class DemandTest {
  private static Demand of(JobPlan plan, int source) {
    return plan.sources().get(source).demand();
  }

  @Test
  public void onlyAJobThatWritesIdsAsksForThem() {
    String job = "sources: {in: {file: a.csv, time: ts}}\nsinks: [{from: in, %s}]";
    for (String sink : List.of("stdout: true", "file: b.csv", "http: {url: 'http://localhost/'}")) {
      Demand demand = Plans.of(job.formatted(sink)).sources().get(0).demand();
      assertEquals(sink, sink.startsWith("http"), demand.ids());
    }
  }

  @Test
  public void aRunNamesToATopicOnlyTheFieldThatEveryInputLacks() {
    String yaml =
        """
        sources: {web: {generate: {}, lag: 1s}, app: {generate: {}, lag: 1s}}
        steps: {all: {from: [web, app], select: [web, app, wbe]}}
        """;
    JobReader reader =
        JobReader.withoutSinks(
            JobFile.parse(yaml, Path.of("job.yaml"), Parameters.none()),
            (real, settings, context) -> new TopicWith(context.name()));

    assertThat(of(reader.checkedPlan(List.of()), 0).fields(), is(List.of()));
    JobPlan run = reader.planForRun(List.of());
    assertThat(of(run, 0).fields(), is(List.of("wbe")));
    assertThat(of(run, 1).fields(), is(List.of()));
  }

  /** A live source whose recent records have one field. */
  private record TopicWith(String field) implements Source {
    @Override
    public boolean recentlyLacks(String name) {
      return !name.equals(field);
    }

    @Override
    public Timing timing() {
      return Timing.of(Timing.Kind.LIVE);
    }

    @Override
    public String describe() {
      return field;
    }

    @Override
    public Output read(Pipeline pipeline, String name, Demand demand) {
      throw new UnsupportedOperationException();
    }

    @Override
    public PartOrigins origins() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void scan(Demand demand, Visitor visitor) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  public void aBatchWindowNeedsOnlyTheFieldsThatAreNamed() {
    Demand demand =
        of(
            Plans.withSteps(
                "a: {from: batch, where: ok = 1, set: {cost: price * count}}",
                "b: {from: a, key: user.id, window: {type: global}, compute: {t: sum(cost)}}"),
            0);
    assertThat(demand.fields(), containsInAnyOrder("ok", "price", "count", "user.id"));
    assertThat(demand.named().get("user.id"), is("job.yaml:7"));
    assertThat(demand.wholeRows(), is(false));
  }

  @Test
  public void rowsThatMayBeLateOrPrintedAreKeptWhole() {
    JobPlan plan =
        Plans.withSteps(
            "a: {from: replay, window: {type: global}, compute: {n: count(*)}}",
            "b: {from: batch, dedupe: {within: 1s}}");
    assertThat(of(plan, 0).wholeRows(), is(true));
    assertThat(of(plan, 1).wholeRows(), is(true));
  }
}
