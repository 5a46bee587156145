package dev.mullion.advise;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.cli.Main;
import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class AdvisorTest {
  private static final Instant START = Instant.parse("2024-03-01T00:00:00Z");
  private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");
  private static final String JOB =
      """
      params: {lag: 300ms}
      sources:
        events: {file: events.csv, time: ts, replay: true, lag: "${lag}"}
      steps:
        kept: {from: events, where: "device <> 'd0'", set: {sender: upper(device)}}
        sliding:
          from: kept
          key: sender
          window: {type: sliding, size: 2s, every: 500ms}
          allowed_lateness: 100ms
          compute: {n: count(*)}
        visits: {from: events, window: {type: session, gap: 1s}, compute: {n: count(*)}}
        repeats: {from: events, where: "device <> 'd1'", dedupe: {within: 1s}}
      sinks:
        - {from: late, file: late.jsonl}
      """;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private static String event(long millis, String device) {
    return START.plusMillis(millis) + "," + device;
  }

  private static List<String> events(int count, IntFunction<String> event) {
    return new ArrayList<>(IntStream.range(0, count).mapToObj(event).toList());
  }

  private Path write(List<String> events) throws IOException {
    Path root = folder.getRoot().toPath();
    Files.writeString(root.resolve("events.csv"), "ts,device\n" + String.join("\n", events));
    return Files.writeString(root.resolve("job.yaml"), JOB);
  }

  private static String advise(Path job, OptionalLong limit) {
    JobPlan plan = JobReader.of(JobFile.load(job, Parameters.none())).checkedPlan(List.of());
    return new Advisor(plan, limit, NOW).advice();
  }

  /** The advice on one line, so that a sentence can be found wherever it was wrapped. */
  private String adviceOn(List<String> events) throws IOException {
    return advise(write(events), OptionalLong.empty()).replaceAll("\\s+", " ");
  }

  @Test
  public void aShareOfFewDelaysCoversThatShareOfThem() throws IOException {
    assertThat(
        adviceOn(List.of(event(40_000, "a"), event(35_000, "a"), event(6_000, "a"))),
        matchesPattern(".*at most about 5\\.\\ds, 90% by 3[34]\\.\\ds and 99% by 3[34]\\.\\ds.*"));
  }

  @Test
  public void aReplayFindsExactlyTheLateEventsThatTheTablePromised() throws IOException {
    var random = new Random(5);
    List<String> events =
        events(
            2_000,
            i -> event(i * 20L - (long) (-400 * Math.log(random.nextDouble())), "d" + i % 5));
    events.add(700, event(3_600_000, "d2"));
    events.addAll(1_500, events(1_000, i -> event(86_400_000 + i, "d2")));
    events.addAll(0, events(40, i -> event(86_400_000 + i, "d2")));
    Path job = write(events);
    String advice = advise(job, OptionalLong.empty());

    for (String lag : List.of("0s", "300ms", "1s")) {
      String line =
          advice.lines().filter(it -> it.strip().startsWith(lag + " ")).findFirst().orElseThrow();
      String[] cells = line.replace(",", "").strip().split(" +", -1);
      Path summary = job.resolveSibling("summary.json");
      assertThat(
          Main.execute(
              "run", job.toString(), "--set", "lag=" + lag, "--summary", summary.toString()),
          is(0));
      JsonNode steps = new ObjectMapper().readTree(summary.toFile()).get("steps");
      assertThat(steps.at("/sliding/late").asInt(), greaterThan(0));
      assertThat(line, steps.at("/visits/late").asText(), is(cells[1]));
      assertThat(line, steps.at("/sliding/late").asText(), is(cells[3]));
      assertThat(line, steps.at("/visits/late").asText(), is(cells[5]));
      assertThat(line, steps.at("/repeats/late").asText(), is(cells[7]));
    }
  }

  @Test
  public void countsDisorderAndRecommendsTheShortestLagThatWillDo() throws IOException {
    List<String> events =
        events(2_000, i -> event(i * 100L - (i % 10 == 9 ? 250 : 0), "d" + i % 5));
    events.add(event(196_000, "d1"));
    assertThat(
        adviceOn(events),
        allOf(
            containsString("Out of order: 201 events (10.04%)"),
            containsString("The worst is 3s800ms behind."),
            containsString("Recommended lag: 200ms"),
            containsString("To leave none, use 5s."),
            containsString("Clocks None looks wrong."),
            containsString("4 distinct. None is hot.")));
  }

  @Test
  public void namesWrongClocksAndDoesNotLetThemSetTheLag() throws IOException {
    List<String> events = events(2_000, i -> event(i * 1_000L, "d" + i % 5));
    events.set(10, event(13_000 + 7_200_000, "fast"));
    events.set(20, event(19_000 - 86_400_000, "slow"));
    events.set(30, "2099-01-01T00:00:00Z,lost");
    assertThat(
        adviceOn(events),
        allOf(
            containsString("Far ahead of their neighbours: 2 events"),
            containsString("events.csv:12 (\"FAST\"): 2024-03-01T02:00:13Z, 2h ahead"),
            containsString("events.csv:22 (\"SLOW\"): 2024-02-29T00:00:19Z, 1d behind"),
            containsString("In the future: 1 event."),
            containsString("Recommended lag: 0s")));
  }

  @Test
  public void namesRunsOfBadClocksAndFindsNothingLateForThem() throws IOException {
    long year = 366 * 86_400_000L;
    for (int from : new int[] {0, 1_000}) {
      for (int bad : new int[] {10, 1_000}) {
        List<String> events = events(3_000, i -> event(i * 1_000L, "d2"));
        events.addAll(from, events(bad, i -> event(year + i * 1_000L, "fast")));
        assertThat(
            adviceOn(events),
            allOf(
                containsString("Far ahead of their neighbours: %,d events".formatted(bad)),
                containsString("events.csv:" + (from + bad + 1) + " (\"FAST\")"),
                containsString("Recommended lag: 0s No event here would be late")));
      }
    }
  }

  @Test
  public void findsAWrongClockInTheFirstRowOfASparseStream() throws IOException {
    List<String> events = events(6, i -> event(i == 0 ? 8_100_000 : i * 300_000L, "d1"));
    assertThat(
        adviceOn(events), containsString("events.csv:2 (\"D1\"): 2024-03-01T02:15:00Z, 2h ahead"));
  }

  @Test
  public void aLoneStragglerDoesNotSetTheLag() throws IOException {
    List<String> events = events(50, i -> event(i == 30 ? -7_200_000 : i * 1_000L, "d1"));
    assertThat(
        adviceOn(events),
        allOf(containsString("Recommended lag: 0s"), containsString("To leave none, use 6h.")));
  }

  @Test
  public void pausesAndSparseStretchesAreNoWrongClocks() throws IOException {
    long[] time = {0};
    var random = new Random(6);
    assertThat(
        adviceOn(
            events(2_000, i -> event(time[0] += random.nextBoolean() ? 500 : 3_600_000, "d1"))),
        allOf(containsString("Every event is in order."), containsString("None looks wrong.")));
  }

  @Test
  public void aShuffledFileIsToBeReadAsABatch() throws IOException {
    List<String> events = events(1_000, i -> event(i * 1_000L, "d1"));
    Collections.shuffle(events, new Random(7));
    assertThat(
        adviceOn(events), allOf(containsString("No lag"), not(containsString("<- recommended"))));
  }

  @Test
  public void findsAHotKeyAmongMoreKeysThanItCanCount() throws IOException {
    assertThat(
        adviceOn(events(200_000, i -> event(i, i % 4 == 0 ? "busy" : "k" + i))),
        allOf(containsString("over 100,000 distinct"), containsString("\"BUSY\": 25.00%, hot")));
  }

  @Test
  public void anEndlessGeneratorIsSampledAndHasNoWrongClock() throws IOException {
    Path job =
        Files.writeString(
            folder.getRoot().toPath().resolve("job.yaml"),
            "sources: {orders: {generate: {rate: 10}, lag: 1s}}");
    assertThat(
        advise(job, OptionalLong.of(5_000)),
        allOf(containsString("The first 5,000 events"), containsString("None looks wrong.")));
  }

  @Test
  public void saysWhatItLeftOut() throws IOException {
    assertThat(adviceOn(List.of()), containsString("no events"));
    Path job = write(List.of("soon,d1", event(0, "d1"), event(1, "d1"), event(2, "d1")));
    assertThat(
        advise(job, OptionalLong.of(2)),
        allOf(
            containsString("The first 2 events"),
            containsString("Rejected, and left out below: 1.")));
    assertThat(Files.exists(job.resolveSibling("late.jsonl")), is(false));
  }
}
