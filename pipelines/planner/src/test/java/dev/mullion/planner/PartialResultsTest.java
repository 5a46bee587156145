package dev.mullion.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.in;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobHistory;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.Pipeline;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** A run that missed the first events, beside one that had them all. */
public class PartialResultsTest {
  private static final String MARK = "\"partial\":true";
  private static final int CUT_SECOND = 203;
  private static final String SUM = "compute: {total: sum(v)}";

  /** Steps whose rows become whole some time after the cut. */
  private static final Map<String, String> BOUNDED = new LinkedHashMap<>();

  static {
    BOUNDED.put("fixed", "from: e, key: k, window: {type: fixed, size: 20s}, " + SUM);
    BOUNDED.put("sliding", "from: e, window: {type: sliding, size: 1m, every: 7s}, " + SUM);
    BOUNDED.put("cumulating", "from: e, window: {type: cumulating, size: 2m, every: 10s}, " + SUM);
    BOUNDED.put("sessions", "from: e, key: k, window: {type: session, gap: 4s}, " + SUM);
    BOUNDED.put("trailing", "from: e, key: k, trailing: [5s, 40s], " + SUM);
    BOUNDED.put("silences", "from: e, key: k, timeout: {after: 3s, start: v > 50, end: v < 20}");
    BOUNDED.put("joined", "from: e, key: k, join: {with: e, between: [-9s, -6s], type: left}");
    BOUNDED.put("selected", "from: sliding, select: [total]");
    BOUNDED.put("united", "from: [sessions, fixed, sliding]");
    BOUNDED.put("leaders", "from: fixed, top: {n: 1, by: total}");
    BOUNDED.put(
        "rolled", "from: sliding, window: {type: fixed, size: 30s}, compute: {n: sum(total)}");
  }

  private static final Map<String, String> OTHERS =
      Map.of(
          "ever", "from: e, window: {type: global}, " + SUM,
          "running", "from: e, key: k, running: {ttl: never}, " + SUM,
          "counted", "from: e, window: {type: count, size: 10}, " + SUM,
          "clashing", "from: e, window: {type: global}, compute: {partial: count(*)}",
          "plain", "from: e, where: v >= 0");

  @ClassRule public static final TemporaryFolder FOLDER = new TemporaryFolder();

  private static Path whole;
  private static Path cut;

  @BeforeClass
  public static void runBoth() throws IOException {
    Random random = new Random(3);
    List<String> all = new ArrayList<>(List.of("ts,k,v"));
    List<String> seen = new ArrayList<>(all);
    for (int second = 0; second < 500; second++) {
      String line = second + "," + random.nextInt(3) + "," + random.nextInt(100);
      all.add(line);
      // As with a lag, the run has some of the events just before the cut.
      if (second >= CUT_SECOND || (second > CUT_SECOND - 10 && second % 2 == 1)) {
        seen.add(line);
      }
    }
    whole = run(all, false);
    cut = run(seen, true);
  }

  @Test
  public void aRowWithoutTheMarkIsWhatTheWholeInputGives() throws IOException {
    for (String step : BOUNDED.keySet()) {
      List<String> unmarked = rows(cut, step).stream().filter(row -> !row.contains(MARK)).toList();
      assertThat(step, unmarked, is(not(empty())));
      assertThat(step, unmarked, everyItem(is(in(rows(whole, step)))));
      assertThat(step, rows(cut, step), hasItem(containsString(MARK)));
      assertThat(step, rows(whole, step), everyItem(not(containsString("partial"))));
    }
  }

  @Test
  public void theMarkEndsWithTheLastWindowOrRangeThatBeganBeforeTheCut() throws IOException {
    assertThat(lastMarked("fixed"), containsString("\"window_start\":\"1970-01-01T00:03:20Z\""));
    assertThat(lastMarked("sliding"), containsString("\"window_start\":\"1970-01-01T00:03:16Z\""));
    assertThat(lastMarked("counted"), containsString("\"window_start\":\"1970-01-01T00:03:15Z\""));
    assertThat(lastMarked("trailing"), containsString("\"ts\":\"" + (CUT_SECOND + 39) + "\""));
  }

  @Test
  public void aRowOfSeveralInputsIsPartialExactlyIfItWasInItsOwn() throws IOException {
    long marked = 0;
    for (String input : List.of("sessions", "fixed", "sliding")) {
      marked += rows(cut, input).stream().filter(row -> row.contains(MARK)).count();
    }
    assertThat(rows(cut, "united").stream().filter(row -> row.contains(MARK)).count(), is(marked));
  }

  @Test
  public void whatRestsOnAllThePastIsAlwaysPartialAndAnEventNever() throws IOException {
    assertThat(rows(cut, "ever"), hasItem(containsString(MARK)));
    assertThat(rows(cut, "running"), everyItem(containsString(MARK)));
    assertThat(rows(cut, "plain"), everyItem(not(containsString("partial"))));
  }

  @Test
  public void aFieldOfTheJobsOwnKeepsItsName() throws IOException {
    assertThat(
        rows(cut, "clashing"), hasItem(containsString("\"partial\":301,\"result_partial\":true")));
  }

  private static String lastMarked(String step) throws IOException {
    return rows(cut, step).stream().filter(r -> r.contains(MARK)).reduce((a, b) -> b).orElseThrow();
  }

  private static List<String> rows(Path folder, String step) throws IOException {
    return Files.readAllLines(folder.resolve(step + ".jsonl"));
  }

  private static Path run(List<String> events, boolean missedSome) throws IOException {
    Path folder = FOLDER.newFolder().toPath();
    Files.write(folder.resolve("e.csv"), events);
    Map<String, String> steps = new LinkedHashMap<>(BOUNDED);
    steps.putAll(OTHERS);
    StringBuilder yaml =
        new StringBuilder(
            "sources: {e: {file: e.csv, time: {field: ts, format: epoch_s}}}\nsteps:\n");
    steps.forEach((name, step) -> yaml.append("  %s: {%s}\n".formatted(name, step)));
    yaml.append("sinks:\n");
    steps
        .keySet()
        .forEach(name -> yaml.append("  - {from: %1$s, file: %1$s.jsonl}\n".formatted(name)));
    JobPlan plan =
        JobReader.of(JobFile.parse(yaml.toString(), folder.resolve("job.yaml"), Parameters.none()))
            .checkedPlan(List.of());
    if (missedSome) {
      plan =
          plan.started(
              plan.sources(),
              new JobHistory(List.of(new SourceEntry("e", "file", CUT_SECOND * 1000L)), Map.of()));
    }
    Pipeline pipeline = Pipeline.create();
    JobPipeline job = new JobPipeline(plan, pipeline);
    for (PlannedSink sink : plan.sinks()) {
      job.addSink(sink);
    }
    pipeline.run().waitUntilFinish();
    for (PlannedSink sink : plan.sinks()) {
      sink.sink().finish();
      sink.sink().commit();
    }
    return folder;
  }
}
