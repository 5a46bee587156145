package dev.mullion.jobfile;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertEquals;

import dev.mullion.plan.JobPlan;
import dev.mullion.source.Demand;
import java.util.List;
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
