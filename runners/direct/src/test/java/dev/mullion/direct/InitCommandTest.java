package dev.mullion.direct;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Runs the jobs that {@code mullion init} prints. */
public class InitCommandTest {
  private static final Pattern COUNT = Pattern.compile("\"events\":(\\d+)");

  @Rule public final TemporaryFolder files = new TemporaryFolder();

  @Test
  public void theJobForEachSampleCountsItsRows() throws IOException {
    try (Stream<Path> samples = Files.list(Path.of("../../conf/jobs/samples"))) {
      for (Path sample : samples.toList()) {
        long lines = Files.readAllLines(sample).stream().filter(line -> !line.isBlank()).count();
        assertCounts(lines - (sample.toString().endsWith(".csv") ? 1 : 0), init(sample.toString()));
      }
    }
  }

  @Test
  public void itFindsTheHeaderTheTimeTheTypesAndTheLag() throws IOException {
    StringBuilder csv = new StringBuilder("Orders;;;;;\n\nid;Date;Clock;zip;shop;amount\n");
    for (int i = 0; i < 40; i++) {
      csv.append(
          "%d;19.03.2024;09:00:%02d;0%d;s%d;%s\n"
              .formatted(
                  1_700_000_000 + i, i == 20 ? 15 : i, 1_000 + i, i % 2, i == 3 ? "NA" : "2,5"));
    }
    String job = init(write("orders.txt", csv.toString()));
    assertHas(
        job,
        "format: csv",
        "time: [Date, Clock]",
        "nulls: [NA]",
        "lag: 5s",
        "zip: text",
        "amount: decimal",
        "key: shop",
        "sum(amount)");
    assertCounts(40, job);
  }

  @Test
  public void itFindsWhatEachKindOfFileNeeds() throws IOException {
    for (List<String> file :
        List.of(
            List.of("1714986001000,10.5\n1714986002000,11\n", "header: false"),
            List.of("# probe 4\n# ts,v\n1714986001,1\n# reset\n1714986002,2\n", "comment: '#'"),
            List.of("hour,n\n20240506,1\n20240507,2\n", "format: yyyyMMdd"),
            List.of(
                "{\"d\":{\"items\":[{\"e\":{\"at\":\"2024-05-06\"}},{\"e\":{\"at\":\"2024-05-07\"}}]}}",
                "records: d.items"),
            List.of(
                "2024-05-06 09:00:01,120 INFO a\n2024-05-06 09:00:02,120 WARN b\n  at c\n",
                "from: rejected"),
            List.of("May  6 09:00:01 h cron[1]: a\nMay  6 09:00:02 h sshd: b\n", "year: "),
            List.of(
                "192.0.2.1 - - [01/Jan/2024:02:00:05 +0200] \"GET /a HTTP/1.1\" 200 -\n".repeat(2),
                "status: integer"))) {
      String job = init(write("data", file.get(0)));
      assertHas(job, file.get(1));
      assertCounts(2, job);
    }
  }

  @Test
  public void itReadsBinaryFormatsUnderAnyName() throws IOException {
    String csv = write("in.csv", "ts,amount\n2024-05-06 09:00,1.5\n2024-05-06 09:01,2\n");
    for (String format : List.of("parquet", "avro")) {
      Path data = files.getRoot().toPath().resolve("as-" + format);
      run(
          "{sources: {e: {file: '%s', time: ts, fields: {amount: decimal}}}, sinks: [{from: e, file: '%s', format: %s}]}"
              .formatted(csv, data, format));
      String job = init(data.toString());
      assertHas(job, "format: " + format, "time: ts", "sum(amount)");
      assertCounts(2, job);
    }
  }

  @Test
  public void itFindsThatAFileIsInUtf16() throws IOException {
    Path file = files.getRoot().toPath().resolve("sheet.txt");
    for (String mark : List.of("\ufeff", "")) {
      Files.writeString(file, mark + "ts\tv\r\n2024-05-06\t1\r\n2024-05-07\t2\r\n", UTF_16LE);
      String job = init(file.toString());
      assertHas(job, "encoding: UTF-16", "time: ts");
      assertCounts(2, job);
    }
  }

  @Test
  public void namesFromTheDataStayText() throws IOException {
    for (String name :
        List.of("${env:HOME}", "a\\\") + (\\\"b", "x'\\nsinks: [#\\u001b\\u2028", "null")) {
      String row = "{\"t%s\":\"2024-05-06\",\"k%s\":\"%s\",\"%s\":2}\n";
      String rows =
          Stream.of("a", "a", "b")
              .map(key -> row.formatted(name, name, key, name))
              .reduce("", String::concat);
      String job = init(write("it's ${x}.jsonl", rows));
      assertThat(job, not(containsString("\u001b")));
      assertEquals(
          job,
          List.of("a", "b"),
          run(job)
              .lines()
              .map(line -> line.replaceAll("(?s).*?\":\"([ab])\",.*\"average\":2}", "$1"))
              .toList());
    }
  }

  @Test
  public void whatItCannotKnowItAsksFor() throws IOException {
    String path = write("a.csv", "ts\n03/04/2024\n05/04/2024\n");
    assertRefused("--with 'time=", path);
    assertCounts(2, init(path, "--with", "time={field: ts, format: d/M/yyyy}"));
    assertRefused("names the zone", write("b.csv", "ts\nMon May 06 14:10:00 IST 2024\n"));
    assertRefused("has no records", write("empty.csv", "ts\n"));
    assertRefused("--brokers", "orders");
    assertRefused("save it to a file", "-");
  }

  private static void assertHas(String job, String... parts) {
    Stream.of(parts).forEach(part -> assertThat(job, containsString(part)));
  }

  private static void assertRefused(String says, String name) {
    Outcome outcome = Outcome.of("init", name);
    assertEquals(outcome.out(), 2, outcome.status());
    assertThat(outcome.err(), containsString(says));
  }

  private void assertCounts(long events, String job) throws IOException {
    assertEquals(
        job,
        events,
        COUNT.matcher(run(job)).results().mapToLong(count -> Long.parseLong(count.group(1))).sum());
  }

  private String run(String job) throws IOException {
    Outcome outcome = Outcome.of("run", write("elsewhere/job.yaml", job));
    assertEquals(job + outcome.err(), 0, outcome.status());
    return outcome.out();
  }

  private static String init(String... arguments) {
    List<String> all = new ArrayList<>(List.of("init"));
    all.addAll(List.of(arguments));
    Outcome outcome = Outcome.of(all.toArray(String[]::new));
    assertEquals(outcome.err(), 0, outcome.status());
    return outcome.out();
  }

  private String write(String name, String text) throws IOException {
    Path path = files.getRoot().toPath().resolve(name);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text).toString();
  }
}
