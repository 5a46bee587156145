package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.RunStart;
import dev.mullion.plan.SavedJob;
import dev.mullion.planner.JobPipeline;
import dev.mullion.run.Summary;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.junit.Rule;
import org.junit.Test;

/** Equal numbers are one key, and tables that hold the ids of their spellings are taken over. */
public class NumberKeysTest {
  private static final String COUNTS =
"""
sources: {in: {file: in.jsonl, time: ts}}
steps:
  w: {from: in, key: k, window: {type: fixed, size: 1m}, compute: {n: count(*)}}
""";
  private static final String TO_TABLE =
      COUNTS + "sinks: [{from: w, jdbc: {url: 'jdbc:sqlite:out.db', table: t}}]";

  @Rule public final JobFolder folder = new JobFolder();

  /** Writes JSON Lines, given with single quotes. */
  private void json(String name, String... records) throws IOException {
    folder.write(name, String.join("\n", records).replace('\'', '"') + "\n");
  }

  private void keys(String... keys) throws IOException {
    json(
        "in.jsonl",
        Stream.of(keys).map(key -> "{'ts':1704067200,'k':" + key + "}").toArray(String[]::new));
  }

  @Test
  public void equalNumbersAreOneKeyAndTextStaysText() throws IOException {
    keys("7", "7.0", "'7'", "'7.0'", "2.50", "2.50", "1e2", "100.0");
    assertThat(
        folder.run(COUNTS + "  s: {from: w, select: [k, n]}").rows(),
        containsInAnyOrder("7 3", "7.0 1", "2.50 2", "100 2"));
  }

  @Test
  public void aNumberJoinsTheCellThatSpellsItPlainly() throws IOException {
    keys("7.0", "8");
    folder.events("k", "00Z,7", "00Z,8", "00Z,8.0");
    Outcome run =
        folder.run(
"""
sources: {in: {file: in.jsonl, time: ts}, c: {file: in.csv, time: ts}}
steps:
  j: {from: in, key: k, join: {with: c, between: [0s, 0s]}}
  s: {from: j, select: [k, c_k]}
""");
    assertThat(run.rows(), containsInAnyOrder("7.0 7", "8 8"));
  }

  @Test
  public void runningAgainLeavesNoRowTwiceInATableOfTheFirstRelease() throws Exception {
    keys("7", "7.0", "2.50", "2.50");
    sql("CREATE TABLE t (result_id text PRIMARY KEY, k text, n, note)");
    for (String key : List.of("7", "7.0", "2.50")) {
      sql(
          "INSERT INTO t VALUES ('w|[\"%1$s\"]|1704067200000|1704067260000', '%1$s', 1, 'kept')"
              .formatted(key));
    }
    for (int run = 0; run < 2; run++) {
      folder.run(TO_TABLE).rows();
      assertThat(
          sql("SELECT k || ' ' || n || ' ' || note FROM t"),
          containsInAnyOrder("7 2 kept", "2.50 2 kept"));
    }
  }

  @Test
  public void theRowOfTextIsNotTakenForANumbersFormerRow() throws Exception {
    keys("'7.0'", "7.0");
    for (int run = 0; run < 2; run++) {
      folder.run(TO_TABLE).rows();
      assertThat(sql("SELECT count(*) FROM t"), contains("2"));
    }
  }

  @Test
  public void aStepFromFormatOneKeepsItsKeysAndANewStepDoesNot() throws IOException {
    keys("7", "7.0");
    String job =
        COUNTS
            + "  added: {from: in, key: k, window: {type: fixed, size: 1m}, compute: {n: count(*)}}";
    JobPlan written =
        JobReader.withoutSinks(
                JobFile.parse(job, folder.path("job.yaml"), Parameters.none()),
                (real, settings, context) -> real)
            .checkedPlan(List.of());
    JobPlan plan =
        RunStart.of(written, new SavedJob(0, Set.of("in"), Map.of("w", Map.of()), null, Map.of()));
    Pipeline pipeline = Pipeline.create();
    new JobPipeline(plan, pipeline);

    PipelineResult result = pipeline.run();
    result.waitUntilFinish();

    assertThat(
        Summary.of(plan, result.metrics()).steps().stream()
            .map(step -> step.name() + " " + step.results())
            .toList(),
        containsInAnyOrder("w 2", "added 1"));
  }

  private List<String> sql(String statement) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.path("out.db"));
        PreparedStatement prepared = connection.prepareStatement(statement)) {
      List<String> firsts = new ArrayList<>();
      boolean isQuery = prepared.execute();
      for (ResultSet rows = isQuery ? prepared.getResultSet() : null; isQuery && rows.next(); ) {
        firsts.add(rows.getString(1));
      }
      return firsts;
    }
  }
}
