package dev.mullion.report;

import static dev.mullion.report.ReportedRun.JOB;
import static dev.mullion.report.ReportedRun.MARKUP;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mullion.cli.Main;
import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.run.RunObserver.Ending;
import dev.mullion.run.Summary;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ReportTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private Path root() {
    return folder.getRoot().toPath();
  }

  @Test
  public void showsResultsTheAccountLatenessAndSamples() throws IOException {
    Path report = ReportedRun.run(root(), JOB, 0);
    JsonNode page = ReportedRun.data(report);
    assertThat(page.get("status").asText(), is("done"));
    assertThat(page.at("/account/1/lines/0/counts").toString(), is("[6,4,0,1,1,3]"));

    JsonNode charts = page.at("/results/0/charts");
    long firstStart = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();
    assertThat(charts.at("/keys/0").asText(), is(MARKUP));
    assertThat(
        charts.get("times").toString(), is("[" + firstStart + "," + (firstStart + 10_000) + "]"));
    assertThat(charts.at("/fields/0/lines").toString(), is("[[20.0,null],[3.5,4.0]]"));

    JsonNode bars = page.at("/spreads/0/bars");
    assertThat(
        bars.findValuesAsText("label"),
        contains("in order", "up to 1s", "up to 2s", "up to 3s", "up to 5s", "up to 10s"));
    assertThat(bars.findValuesAsText("events"), contains("3", "1", "0", "1", "0", "1"));
    assertThat(bars.findValuesAsText("pastLag").indexOf("true"), is(4));

    assertThat(page.at("/late/rows/0").toString(), containsString("orders.csv:7"));
    assertThat(page.at("/rejected/rows/0").toString(), containsString("orders.csv:6"));
    assertThat(Files.readString(report), not(containsString("<img")));
    assertThat(report.getParent().toFile().list(), is(new String[] {"report.html"}));
  }

  @Test
  public void aFieldIsChartedOnlyForTheFirstStepThatShowsIt() throws IOException {
    String later =
        """
          doubled: {from: totals, set: {twice: total * 2}}
          again: {from: doubled, window: {type: fixed, size: 1d}, compute: {total: sum(total)}}
          renamed: {from: again, select: [total AS sum]}
        sinks:
          - {from: doubled, file: doubled.jsonl}
          - {from: renamed, file: renamed.jsonl}
        """;
    JsonNode results =
        ReportedRun.data(ReportedRun.run(root(), JOB.replace("sinks:\n", later), 0)).get("results");

    assertThat(results.get(1).findValuesAsText("field"), contains("twice"));
    assertThat(results.get(2).findValuesAsText("field"), contains("total"));
    assertThat(results.get(3).findValuesAsText("field"), is(List.of()));
    assertThat(
        results.at("/2/charts/times/0").asLong(),
        is(Instant.parse("2024-03-01T00:00:00+05:30").toEpochMilli()));
  }

  @Test
  public void doesNotCountAsASinkForRejectedRows() throws IOException {
    String unread = JOB.replace("  - {from: rejected, file: rejected.jsonl}\n", "");
    assertThat(
        ReportedRun.data(ReportedRun.run(root(), unread, 1)).get("status").asText(), is("failed"));
  }

  @Test
  public void neverOverwritesAnInput() throws IOException {
    Path job = ReportedRun.write(root(), JOB);
    Path input = root().resolve("orders.csv");
    assertThat(Main.execute("run", job.toString(), "--report", input.toString()), is(2));
    assertThat(Files.readString(input), startsWith("ts,user"));
  }

  @Test
  public void replacesNeitherASpecialFileNorALink() throws IOException {
    String job = ReportedRun.write(root(), JOB).toString();
    Path special = root().resolve("socket");
    try (var channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      channel.bind(UnixDomainSocketAddress.of(special));
      assertThat(Main.execute("run", job, "--report", special.toString()), is(2));
      assertThat(Files.isRegularFile(special), is(false));
    }

    Path target = Files.createFile(root().resolve("target.html"));
    Path link = Files.createSymbolicLink(root().resolve("link.html"), target);
    assertThat(Main.execute("run", job, "--report", link.toString()), is(0));
    assertThat(Files.isSymbolicLink(link), is(true));
    assertThat(ReportedRun.data(target).get("status").asText(), is("done"));
  }

  @Test
  public void reloadsItselfOnlyWhileTheRunGoesOn() throws IOException {
    Path file = root().resolve("report.html");
    var report =
        new Report(
            file,
            JobReader.of(JobFile.load(ReportedRun.write(root(), JOB), Parameters.none())).plan());
    var summary =
        new Summary(List.of(new Summary.SourceCounts("orders", 39, 2, 1)), List.of(), List.of());

    report.progress(summary, null);
    assertThat(Files.readString(file), containsString("http-equiv=\"refresh\""));
    assertThat(
        ReportedRun.data(file).at("/account/0/lines/0/counts").toString(), is("[42,39,2,1]"));
    report.ended(Ending.INTERRUPTED, summary, Duration.ZERO);
    assertThat(Files.readString(file), not(containsString("http-equiv=\"refresh\"")));
  }

  @Test
  public void showsNoSecretEvenFromTheData() throws IOException {
    String secret = System.getenv("PATH");
    Path job =
        ReportedRun.write(
            root(), JOB.replace("key: user", "key: user\n    where: \"user <> '${env:PATH}!'\""));
    Files.writeString(
        root().resolve("orders.csv"),
        "ts,user,amount\n2024-03-01T00:00:01Z,for " + secret + ",1\n");
    Path report = root().resolve("report.html");
    assertThat(Main.execute("run", job.toString(), "--report", report.toString()), is(0));
    String key = ReportedRun.data(report).at("/results/0/charts/keys/0").asText();
    assertThat(key, startsWith("for "));
    assertThat(key, not(containsString(secret.substring(0, Math.min(20, secret.length())))));
  }
}
