package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import java.io.IOException;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;

/** {@code from: [a, b]}. */
public class UnionTest {
  private static final String CSV_AND_JSON =
      "sources: {a: {file: a.csv, time: ts}, b: {file: b.jsonl, time: ts}}\n";

  @Rule public final JobFolder folder = new JobFolder();

  @Test
  public void equalsOneSourceWithAllTheEventsWhateverTheirKinds() throws IOException {
    Random random = new Random(15);
    StringBuilder all = new StringBuilder("ts,k,v\n");
    StringBuilder csv = new StringBuilder("v,k,ts\n");
    StringBuilder json = new StringBuilder();
    for (long time = 1_704_067_200; time < 1_704_067_400; time++) {
      int key = random.nextInt(3);
      int value = random.nextInt(100);
      all.append("%d,k%d,%d\n".formatted(time, key, value));
      if (random.nextInt(4) == 0) {
        csv.append("%d,k%d,%s\n".formatted(value, key, Instant.ofEpochSecond(time)));
      } else {
        json.append("{\"at\": %d, \"K\": \"k%d\", \"v\": %d}\n".formatted(time, key, value));
      }
    }
    folder.write("all.csv", all.toString());
    folder.write("a.csv", csv.toString());
    folder.write("b.jsonl", json.toString());
    String steps =
        """
        steps:
          t: {from: %s, key: k, trailing: [7s], compute: {s: sum(v)}}
          w: {from: t, key: k, window: {type: sliding, size: 1m, every: 20s}, compute: {z: sum(s_7s), l: last(v + 0)}}
        """;
    List<String> expected =
        folder.run("sources: {all: {file: all.csv, time: ts}}\n" + steps.formatted("all")).rows();
    assertThat(expected, hasSize(36));

    String replay = ", replay: true, lag: 0s";
    for (List<String> kinds :
        List.of(List.of("", ""), List.of("", replay), List.of(replay, replay))) {
      String sources =
          "sources: {a: {file: a.csv, time: ts%s}, b: {file: b.jsonl, time: at%s}}\n"
              .formatted(kinds.toArray());
      assertThat(
          folder.run(sources + steps.formatted("[a, b]")).rows(),
          containsInAnyOrder(expected.toArray()));
    }
  }

  @Test
  public void aFieldThatAnInputLacksIsNullInItsRows() throws IOException {
    folder.write("a.csv", "ts,x,page\n2024-01-01T00:00:01Z,1,home\n");
    folder.write("b.csv", "screen,X,ts\nmenu,2,2024-01-01 00:00:02\n");

    Outcome run =
        folder.run(
            """
            sources: {a: {file: a.csv, time: ts}, b: {file: b.csv, time: ts}}
            steps: {u: {from: [a, b], set: {place: "coalesce(page, screen)"}}}
            sinks: [{from: u, file: out.csv}]
            """);

    assertThat(run.err(), run.status(), is(0));
    assertThat(
        folder.read("out.csv").lines().toList(),
        contains(
            "ts,x,page,screen,place",
            "2024-01-01T00:00:01Z,1,home,,home",
            "2024-01-01 00:00:02,2,,menu,menu"));
  }

  @Test
  public void eachRowsTimeFieldIsReadInItsOwnSourcesZone() throws IOException {
    folder.write("a.csv", "ts\n2024-01-01 12:00\n");

    Outcome run =
        folder.run(
            """
            sources:
              a: {file: a.csv, time: ts}
              b: {file: a.csv, time: {field: ts, zone: Asia/Tokyo}}
            steps: {u: {from: [a, b], select: [hour(ts) AS h]}}
            """);

    assertThat(run.rows(), containsInAnyOrder("12", "3"));
  }

  @Test
  public void aFieldThatNoInputHasIsRefused() throws IOException {
    folder.write("a.csv", "ts,amount\n2024-01-01T00:00:01Z,1\n");
    folder.write("a.jsonl", "{\"ts\": \"2024-01-01T00:00:01Z\", \"amount\": 1}\n");
    folder.write("b.jsonl", "{\"ts\": \"2024-01-01T00:00:01Z\", \"amount\": 1, \"tip\": 2}\n");
    String step = "steps: {u: {from: [a, b], select: [%s]}}";

    for (String sources :
        List.of(
            CSV_AND_JSON,
            CSV_AND_JSON.replace("a.csv", "a.jsonl"),
            CSV_AND_JSON.replace("b.jsonl", "a.csv"))) {
      Outcome run = folder.run(sources + step.formatted("amont"));
      assertThat(run.err(), run.status(), is(2));
      assertThat(run.err(), containsString("did you mean \"amount\"?"));
    }
    assertThat(
        folder.run(CSV_AND_JSON.replace("a.csv", "a.jsonl") + step.formatted("tip")).rows(),
        containsInAnyOrder("null", "2"));
  }

  @Test
  public void anEventThatArrivesByTwoInputsIsTwoRowsInATable() throws Exception {
    folder.events("v", "01,5");
    String url = "jdbc:sqlite:" + folder.path("out.db");

    Outcome run =
        folder.run(
            """
            sources: {in: {file: in.csv, time: ts}}
            steps:
              debit: {from: in, set: {v: -v}}
              both: {from: [in, debit], select: [v + 0 AS v]}
            sinks: [{from: both, jdbc: {url: "%s", table: t}}]
            """
                .formatted(url));

    assertThat(run.err(), run.status(), is(0));
    try (var connection = DriverManager.getConnection(url);
        var rows = connection.createStatement().executeQuery("SELECT count(*), sum(v) FROM t")) {
      assertThat(List.of(rows.getInt(1), rows.getInt(2)), contains(2, 0));
    }
  }

  @Test
  public void aLateEventIsReportedWithItsOwnOrigin() throws IOException {
    folder.write("a.csv", "ts\n2024-01-01T00:00:30Z\n2024-01-01T00:00:05Z\n");
    folder.write("b.csv", "ts\n2024-01-01T00:00:01Z\n2024-01-01T00:00:31Z\n");

    Outcome run =
        folder.run(
            """
            sources:
              a: {file: a.csv, time: ts, replay: true, lag: 0s}
              b: {file: b.csv, time: ts, replay: true, lag: 0s}
            steps: {u: {from: [a, b], window: {type: fixed, size: 10s}, compute: {n: count(*)}}}
            sinks: [{from: u, stdout: true}, {from: late, file: late.jsonl}]
            """);

    assertThat(run.rows(), containsInAnyOrder("00:00:00 00:00:10 1", "00:00:30 00:00:40 2"));
    assertThat(folder.read("late.jsonl"), containsString("a.csv:3"));
    assertThat(run.err(), containsString("4 in = 3 used + 1 late"));
  }

  @Test
  public void panesPassThroughBesideRowsThatComeOnce() throws IOException {
    folder.events("v", "01,1", "12,2", "02,4");

    Outcome run =
        folder.run(
            """
            sources: {in: {file: in.csv, time: ts, replay: true, lag: 0s}}
            steps:
              w: {from: in, window: {type: fixed, size: 10s}, allowed_lateness: 1m, compute: {t: sum(v)}}
              all: {from: in, window: {type: global}, compute: {t: sum(v)}}
              u: {from: [w, all], select: [t]}
            sinks: [{from: u, stdout: true}, {from: u, file: finals.jsonl}]
            """);

    assertThat(run.rows(), containsInAnyOrder("1", "5", "2", "7"));
    assertThat(Outcome.values(folder.read("finals.jsonl")), contains("5", "2", "7"));
  }
}
